"""Each example against the real tool, on loopback."""

import base64
import gzip
import http.client
import json
import os
import queue
import runpy
import shutil
import socket
import subprocess
import sys
import threading
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from samples import EGYPT, ENGLISH, LEVANT, MOLDOVA, ROMANIA, ROOT

EXAMPLES = ROOT / "examples"
TEXTS = [MOLDOVA, EGYPT, ROMANIA, LEVANT, ENGLISH]


def test_a_pandas_column():
    output = subprocess.check_output([sys.executable, EXAMPLES / "pandas_column.py"], text=True)
    assert [line.split()[1] for line in output.splitlines()[1:]] == ["ar-levantine", "und", "und"]


def test_gunicorn_answers_10000_concurrent_requests_and_stops_cleanly(auto):
    pytest.importorskip("gunicorn")
    expected = [asdict(prediction) for prediction in auto.classify_many(TEXTS)]
    with socket.create_server(("127.0.0.1", 0), backlog=256) as listener:
        options = [
            "--preload",
            "--workers=2",
            "--no-control-socket",
            f"--bind=fd://{listener.fileno()}",
        ]
        command = [sys.executable, "-m", "gunicorn", *options, "web_app:app"]
        server = subprocess.Popen(
            command, cwd=EXAMPLES, pass_fds=[listener.fileno()], stderr=subprocess.PIPE
        )

        def post(body, kind="text/plain"):
            connection = http.client.HTTPConnection(*listener.getsockname(), timeout=60)
            connection.request("POST", "/", body, {"Content-Type": kind})
            with connection.getresponse() as response:
                return response.status, json.load(response)

        try:
            assert post(b"\xff")[0] == post(b"[1]", "application/json")[0] == 400
            assert post(json.dumps({"text": EGYPT}), "application/json") == (200, expected[1])
            with ThreadPoolExecutor(32) as pool:
                answers = list(pool.map(post, [text.encode() for text in TEXTS] * 2000))
        finally:
            server.terminate()
            _, log = server.communicate(timeout=20)
    assert answers == [(200, answer) for answer in expected] * 2000
    assert server.returncode == 0 and log.count(b"Booting worker") == 2 and b"Traceback" not in log


@pytest.mark.slow
def test_spark_gives_the_labels_of_one_process(auto, tmp_path):
    pytest.importorskip("pyspark")
    texts = [f"{text[: 40 + n % 200]} {n}" for n in range(1000) for text in TEXTS]
    (tmp_path / "lines.txt").write_text("\n".join(texts), "utf-8")
    environment = os.environ | {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    command = [sys.executable, EXAMPLES / "spark_job.py", "lines.txt", "out"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, timeout=300)
    rows = [
        json.loads(line)
        for part in tmp_path.glob("out/*.json")
        for line in part.read_bytes().splitlines()
    ]
    assert {row["text"]: row["label"] for row in rows} == dict(
        zip(texts, auto.classify_many(texts).labels, strict=True)
    )


@pytest.mark.slow
def test_datatrove_writes_a_folder_for_each_dialect(auto, tmp_path):
    pytest.importorskip("datatrove")
    (tmp_path / "in").mkdir()
    for name in "ab":
        (tmp_path / f"in/{name}.jsonl").write_text(
            "\n".join(json.dumps({"text": t}) for t in TEXTS * 300)
        )
    command = [sys.executable, EXAMPLES / "datatrove_step.py", "in", "out"]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=300)
    written = Counter(
        (json.loads(line)["text"], path.parent.name)
        for path in tmp_path.glob("out/*/*.jsonl.gz")
        for line in gzip.decompress(path.read_bytes()).splitlines()
    )
    assert written == dict.fromkeys(zip(TEXTS, auto.classify_many(TEXTS).labels, strict=True), 600)


def test_the_lambda_handler_keeps_to_the_response_quota_and_takes_min_confidence(tmp_path):
    (tmp_path / "models.json").write_text('{"ar": "ar"}')
    module = runpy.run_path(shutil.copy(EXAMPLES / "aws_lambda/handler.py", tmp_path))
    handler = module["handler"]
    assert handler({"text": "شو بدك", "min_confidence": 1}, None)["reason"] == "low-confidence"
    for wrong in ("high", 2, None):
        assert handler({"text": "شو", "min_confidence": wrong}, None)["statusCode"] == 400
    assert handler({"texts": ["شو"] * 100_000}, None)["statusCode"] == 413
    assert len(handler({"texts": ["شو"] * 100}, None)["predictions"]) == 100
    handler.__globals__["_MOST_BYTES"] = 10_000
    assert handler({"texts": ["شو"] * 100}, None)["statusCode"] == 413


class RuntimeApi(BaseHTTPRequestHandler):
    """A stand-in for Lambda's runtime API: hands out events, and collects what comes back."""

    def do_GET(self):
        body = json.dumps(self.server.events.get()).encode()
        self.send_response(200)
        self.send_header("Lambda-Runtime-Aws-Request-Id", "1")
        self.send_header("Lambda-Runtime-Deadline-Ms", str(int(time.time() + 60) * 1000))
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.server.answers.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(202)
        self.end_headers()

    def log_message(self, *_):
        pass


def build_zip(folder, *arguments):
    command = [sys.executable, EXAMPLES / "aws_lambda/build_zip.py", *arguments]
    subprocess.run(command, cwd=folder, check=True)
    return zipfile.ZipFile(folder / "function.zip")


@pytest.mark.slow
def test_the_arm64_zip_holds_arm64_code_and_only_the_chosen_models(tmp_path):
    with build_zip(tmp_path, "ar", "--arch", "arm64") as archive:
        names = archive.namelist()
    assert any("aarch64" in name for name in names) and not any(
        "x86_64" in name for name in names if name.endswith(".so")
    )
    assert [name for name in names if name.endswith("/manifest.json")] == [
        "dialect_onnx_models/ar/manifest.json"
    ]


@pytest.mark.slow
def test_the_unpacked_zip_answers_lambdas_own_client(tmp_path, small_model):
    client = Path(pytest.importorskip("awslambdaric").__file__).parents[1]
    with build_zip(
        tmp_path, "auto", small_model, "--python", "{}.{}".format(*sys.version_info)
    ) as archive:
        archive.extractall(tmp_path / "task")
    api = ThreadingHTTPServer(("127.0.0.1", 0), RuntimeApi)
    api.events, api.answers = queue.Queue(), queue.Queue()
    threading.Thread(target=api.serve_forever, daemon=True).start()

    def invoke(event):
        api.events.put(event)
        return api.answers.get(timeout=60)

    # -S hides the editable install, and the zip comes before the packages that the client needs.
    environment = {
        "AWS_LAMBDA_RUNTIME_API": f"127.0.0.1:{api.server_port}",
        "PYTHONPATH": f"{tmp_path}/task:{client}",
    }
    command = [sys.executable, "-S", "-B", "-m", "awslambdaric", "handler.handler"]
    began = time.perf_counter()
    function = subprocess.Popen(command, cwd=tmp_path / "task", env=environment)
    try:
        assert invoke({"text": MOLDOVA})["label"] == "ro-MD"
        cold_start = time.perf_counter() - began
        assert invoke({"text": MOLDOVA, "model": "small"})["label"] == "md"
        body = base64.b64encode(json.dumps({"texts": [EGYPT, ""]}).encode()).decode()
        response = invoke({"body": body, "isBase64Encoded": True})
        assert [p["label"] for p in json.loads(response["body"])["predictions"]] == [
            "ar-egyptian",
            "und",
        ]
        bad = [
            None,
            {},
            {"text": 1},
            {"texts": [1]},
            {"body": "{"},
            {"body": None},
            {"text": "a", "model": []},
        ]
        assert [invoke(event)["statusCode"] for event in bad] == [400] * len(bad)
        peak = Path(f"/proc/{function.pid}/status").read_text().split("VmHWM:")[1].split()[0]
        print(f"cold start {cold_start:.2f} s, peak memory {int(peak) / 1024:.0f} MB")
    finally:
        function.kill()
        function.wait()
        api.shutdown()
