import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import dialect_onnx
from dialect_onnx.cli import main
from samples import ROOT

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


def pytest_itemcollected(item):
    if "corpora" in item.fixturenames:
        item.add_marker("corpus")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not os.environ.get("DIALECT_ONNX_SLOW"):
        pytest.skip("set DIALECT_ONNX_SLOW=1")


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("DIALECT_ONNX_CORPORA"):
        pytest.skip("set DIALECT_ONNX_CORPORA to the folder of corpora")
    return Path(os.environ["DIALECT_ONNX_CORPORA"]).resolve()


@pytest.fixture(scope="session")
def auto():
    return dialect_onnx.load()


@pytest.fixture
def small_model(tmp_path):
    return Path(shutil.copytree(ROOT / "tests/frozen/ngram", tmp_path / "small"))


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run a command in an empty folder, and check its status. No run may end in a traceback."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def jsonl(cli):
    def run(*arguments, **settings):
        output = cli("classify", "--format", "jsonl", *arguments, **settings).stdout_bytes
        return [json.loads(line) for line in output.splitlines()]

    return run
