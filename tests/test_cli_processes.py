"""Pipes, terminals and signals, which need a real process."""

import os
import signal
import subprocess
import sys
import time
import zlib
from pathlib import Path
from subprocess import PIPE

import pytest

from samples import EGYPT, MOLDOVA

COMMAND = [sys.executable, "-m", "dialect_onnx"]
LINES = [*COMMAND, "classify", "--lines", "--format", "jsonl"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


@pytest.mark.parametrize("call", ["--help", "--version", "classify --help"])
def test_help_imports_neither_numpy_nor_onnxruntime(call):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *call.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imports and "numpy" not in imports and "onnxruntime" not in imports


@posix
@pytest.mark.parametrize(
    ("options", "header"),
    [(["--lines"], ""), (["--lines", "--jobs", "2"], ""), (["--column", "text"], "text\n")],
)
def test_a_slow_pipe_is_answered_at_once_and_ctrl_c_is_quiet(options, header):
    command = [*COMMAND, "classify", "--format", "jsonl", *options]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0) as process:
        process.stdin.write(header.encode())
        for _ in range(3):
            process.stdin.write(f"{EGYPT}\n".encode())
            assert b"ar-egyptian" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")


@pytest.fixture
def many_lines(tmp_path):
    (tmp_path / "lines.txt").write_text(f"{EGYPT}\n\n{MOLDOVA}\n" * 10_000, "utf-8")
    return str(tmp_path / "lines.txt")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_is_quiet(many_lines, jobs):
    with subprocess.Popen(
        [*LINES, many_lines, "--jobs", jobs], stdout=PIPE, stderr=PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix
def test_the_file_behind_dev_stdout_is_not_replaced(tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as stdout:
        subprocess.run(
            [*LINES, "-o", "/dev/stdout"], input=EGYPT.encode(), stdout=stdout, check=True
        )
    assert log.read_text().startswith('earlier\n{"source"')


def test_jobs_give_the_same_output_in_the_same_order(many_lines):
    one, two = (subprocess.check_output([*LINES, many_lines, "--jobs", n]) for n in "12")
    assert one == two and one.count(b"\n") == 30_000


@posix
@pytest.mark.parametrize(
    "call",
    [
        "classify --lines",
        "classify --lines --keep ar-egyptian",
        "classify --column 1 --format csv",
        "explain",
        "classify --segments --explain",
    ],
)
def test_control_characters_never_reach_a_terminal(call):
    ours, theirs = os.openpty()
    text = f"\x1b[2J\x07 \x9b {EGYPT}".encode()
    subprocess.run([*COMMAND, *call.split()], input=text, stdout=theirs, check=True)
    shown = os.read(ours, 2**16).decode()
    os.close(ours), os.close(theirs)
    assert "\\u001b[2J\\u0007" in shown and "\x9b" not in shown
    assert ("\x1b[32m" in shown) == ("explain" in call)


@posix
def test_a_slow_pipe_of_gzip_is_answered_at_once():
    packer = zlib.compressobj(wbits=31)
    with subprocess.Popen(LINES, stdin=PIPE, stdout=PIPE, bufsize=0) as process:
        for _ in range(3):
            process.stdin.write(
                packer.compress(f"{EGYPT}\n".encode()) + packer.flush(zlib.Z_SYNC_FLUSH)
            )
            assert b"ar-egyptian" in process.stdout.readline()
        process.stdin.write(packer.flush())
    assert process.returncode == 0


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_signal_leaves_no_draft(tmp_path, name, jobs):
    number = getattr(signal, name)
    with subprocess.Popen(
        [*LINES, "--jobs", jobs, "-o", tmp_path / "a.jsonl"],
        stdin=PIPE,
        stderr=PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # even if we run under nohup
    ) as process:
        process.stdin.write(
            f"{EGYPT}\n".encode() * 5000
        )  # more than a pipe holds, so it is reading
        assert len(list(tmp_path.iterdir())) == 1
        process.send_signal(number)
        assert (process.wait(30), process.stderr.read()) == (128 + number, b"")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")
@pytest.mark.parametrize("delay", [0, 0.02, 0.05])
def test_a_killed_worker_ends_the_run(many_lines, delay):
    with subprocess.Popen(
        [*LINES, *[many_lines] * 20, "--jobs", "2"], stdout=PIPE, stderr=PIPE
    ) as process:
        process.stdout.readline()
        time.sleep(delay)
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        os.kill(int(children[-1]), signal.SIGKILL)
        assert b"a worker was killed" in process.communicate(timeout=30)[1]
    assert process.returncode == 1


@posix
@pytest.mark.parametrize(("closing", "status"), [("<&-", 1), (">&-", 1), ("2>&-", 0)])
def test_a_closed_standard_stream_gives_no_traceback(closing, status):
    command = ["sh", "-c", f'exec "$@" {closing}', "sh", *LINES]
    done = subprocess.run(command, input=EGYPT.encode(), capture_output=True)
    assert done.returncode == status and b"Traceback" not in done.stderr
    assert b"closed" in done.stderr if status else b"ar-egyptian" in done.stdout
