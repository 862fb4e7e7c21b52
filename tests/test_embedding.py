"""A loaded model inside someone else's program."""

import multiprocessing
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import dialect_onnx
from dialect_onnx import DialectError
from dialect_onnx.folder import catalog
from samples import EGYPT, MOLDOVA, ROMANIA

TEXTS = [MOLDOVA, EGYPT, ROMANIA, ""] * 200


def test_one_model_serves_many_threads_from_its_first_call(auto):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(dialect_onnx.load().classify, TEXTS)) == list(
            auto.classify_many(TEXTS)
        )


def test_a_pickled_model_works_under_spawn_without_its_folder(small_model):
    model = dialect_onnx.load(small_model, threads=2)
    shutil.rmtree(small_model)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(model.classify_many, (TEXTS,)) == model.classify_many(TEXTS)


def test_results_pickle(auto):
    for result in (auto.classify(EGYPT), auto.classify_many(TEXTS), auto.explain(EGYPT)):
        assert pickle.loads(pickle.dumps(result)) == result


def run_alone(script, *prefix, folder):
    """With no locale, no home and no `CI`, which would hide onnxruntime's telemetry."""
    environment = {"LANG": "C", "HOME": str(folder / "absent"), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [
        *prefix,
        sys.executable,
        "-W",
        "error",
        "-c",
        f"texts = {TEXTS[:4]!a} * 200\n{script}",
    ]
    done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, timeout=100)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert not list(folder.iterdir())


@pytest.fixture
def isolated():
    """A command prefix that gives no network, and mounts of its own."""
    prefix = [shutil.which("unshare") or "unshare", "--map-root-user", "--net", "--mount"]
    if (
        not shutil.which("unshare")
        or subprocess.run([*prefix, "true"], capture_output=True).returncode
    ):
        pytest.skip("needs unshare")
    return prefix


def test_a_model_works_after_fork_and_the_child_exits(isolated, tmp_path):
    script = """
import os, sys, dialect_onnx
model = dialect_onnx.load(threads=2)
before = model.classify_many(texts)
if not (child := os.fork()):
    sys.exit(model.classify_many(texts) != before)
sys.exit(os.waitpid(child, 0)[1] != 0)
"""
    run_alone(script, *isolated, folder=tmp_path)


@pytest.mark.parametrize("mount", ["true", "mount -o remount,bind,ro / && ! test -w /usr"])
def test_it_opens_no_socket_writes_nothing_and_prints_nothing(isolated, tmp_path, mount):
    script = """
import glob, os, sys, dialect_onnx
for name in ("auto", "ro-vote", "ar-vote"):
    assert set(dialect_onnx.load(name).classify_many(texts).labels) > {"und"}
assert not any("socket" in os.path.realpath(fd) for fd in glob.glob("/proc/self/fd/??*"))
assert not any("socket" in os.path.realpath(fd) for fd in glob.glob("/proc/self/fd/[3-9]"))
assert not {"sklearn", "scipy", "onnx", "pandas"} & set(sys.modules)
"""
    shell = ["/bin/sh", "-c", f'PATH={os.defpath}; {mount} && exec "$@"', "sh"]
    run_alone(script, *isolated, *shell, folder=tmp_path)


def test_it_ships_without_the_romanian_models(tmp_path, monkeypatch, small_model):
    shutil.copytree(catalog.locate("ar"), tmp_path / "bundle/ar")
    monkeypatch.setattr(catalog, "BUNDLE", tmp_path / "bundle")
    assert dialect_onnx.load().classify(EGYPT).label == "ar-egyptian"
    assert dialect_onnx.load(small_model).classify(MOLDOVA).label == "md"
    assert dialect_onnx.load().classify(MOLDOVA).reason == "other-language"
    with pytest.raises(DialectError, match=r"no model 'ro'.*auto, ar$"):
        dialect_onnx.load("ro")
