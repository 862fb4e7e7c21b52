"""Installs outside the checkout, each in a clean environment."""

import subprocess
import sys
import venv
import zipfile

import pytest

from samples import ROOT
from tampering import move_weights_out

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "-o", folder, ROOT], check=True)
    return {"wheel": next(folder.glob("*.whl")), "sdist": next(folder.glob("*.tar.gz"))}


def test_the_wheel_is_small_typed_and_states_its_licences(built):
    assert built["wheel"].stat().st_size < 30e6
    with zipfile.ZipFile(built["wheel"]) as wheel:
        assert "dialect_onnx/py.typed" in wheel.namelist()
        metadata = wheel.read(next(name for name in wheel.namelist() if name.endswith("METADATA")))
    assert b"License-Expression: MIT AND CC-BY-SA-4.0 AND CC-BY-NC-SA-4.0" in metadata


@pytest.mark.parametrize(
    ("source", "pins"),
    [
        ("wheel", []),
        ("sdist", ["numpy==1.26.0", "onnxruntime==1.19.2", "click==8.2.0"]),
        ("git", []),
    ],
)
def test_a_plain_install_does_the_main_job(built, tmp_path, small_model, source, pins):
    if pins and sys.version_info >= (3, 13):
        pytest.skip("the lowest versions have no wheels for this Python")
    venv.create(tmp_path / "env", symlinks=True)
    python, package = tmp_path / "env/bin/python", built.get(source, f"git+{ROOT.as_uri()}")
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", package, *pins], check=True
    )
    assert not list(tmp_path.glob("env/lib/*/site-packages/sklearn"))

    def run(*arguments):
        command = [tmp_path / "env/bin/dialect-onnx", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.stdout + done.stderr

    moldova, egypt = (ROOT / f"examples/texts/{name}.txt" for name in ("moldova", "egypt"))
    assert run("classify", moldova).startswith("ro-MD")
    assert run("classify", "-m", "ro-vote", moldova).startswith("ro-")
    assert run("classify", egypt).startswith("ar-egyptian")
    assert run("classify", "-m", "ar-vote", egypt).startswith("ar-EG")
    move_weights_out(small_model, "initializer").rename(tmp_path / "weights.bin")
    assert "names other files" in run("classify", "-m", small_model, moldova)
    (tmp_path / "a.txt").write_text(f"__label__ro-MD {moldova.read_text('utf-8')}", "utf-8")
    assert run("evaluate", "a.txt").startswith("macro-F1 1.000")
    assert 'pip install "dialect-onnx[train]"' in run("train", "a.txt", "-o", "m")
    assert 'pip install "dialect-onnx[plot]"' in run("evaluate", "a.txt", "--plot", "p.png")
    assert 'pip install "dialect-onnx[parquet]"' in run("classify", "a.parquet", "--column", "a")
    assert 'pip install "dialect-onnx[xlsx]"' in run("classify", "a.xlsx", "--column", "a")
