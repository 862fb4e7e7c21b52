"""The single graph under onnxruntime-web: in Node, and in the example page in Chromium."""

import shutil
import subprocess
import sys
import threading
import tomllib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import dialect_onnx
from benchmarks import webassembly
from dialect_onnx.folder import catalog
from dialect_onnx_export import export
from dialect_onnx_train import fit
from samples import EGYPT, ENGLISH, MOLDOVA, ROOT, corpus

EXAMPLES = ROOT / "examples"
LANGUAGES = tomllib.loads((EXAMPLES / "browser/languages.toml").read_text("utf-8"))
HOSTILE = "<img src=x onerror=alert(1)>"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (EXAMPLES / "node_modules").exists(), reason="run npm install in examples"
    ),
]


@pytest.mark.parametrize("name", catalog.automatic())
def test_node_gives_pythons_label_to_every_held_out_text(name, corpora):
    assert {run.differing for run in webassembly.runs(name, corpora)} == {0}


def test_the_node_script_prints_what_the_command_does(cli):
    cli("export", "ar", "-o", "ar.onnx")
    command = ["node", EXAMPLES / "classify.mjs", "ar.onnx", EGYPT, ENGLISH]
    printed = subprocess.check_output(command, text=True)
    assert printed.split() == [*cli("classify", stdin=EGYPT).stdout.split(), "und", "0.00"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    texts, labels = corpus()
    mine = export(fit(texts, [HOSTILE if x == "md" else x for x in labels]), folder / "mine")
    build = [sys.executable, EXAMPLES / "browser/build.py", *LANGUAGES, mine]
    assert subprocess.run([*build, "-o", mine], capture_output=True).returncode == 1
    subprocess.run([*build, "-o", folder / "in/a/path"], check=True)
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/in/a/path/"
        server.shutdown()


@pytest.fixture
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("install chromium")
    with playwright.sync_playwright() as driver:
        page, errors = driver.chromium.launch(executable_path=chromium).new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def wait_for(page, text):
    page.get_by_role("status").get_by_text(text).wait_for()


def test_every_sample_gets_pythons_answer_and_nothing_is_sent(page, site):
    requests = []
    page.on("request", lambda request: requests.append((request.url, request.post_data)))
    page.goto(site)
    for name, language in LANGUAGES.items():
        press(page, language["language"])
        for title, text in language["samples"].items():
            press(page, title)
            wait_for(page, f"{(expected := dialect_onnx.load(name).classify(text)).label}, with")
            shown = page.locator("meter").evaluate_all("all => all.map(its => its.value)")
            assert shown == pytest.approx(sorted(expected.scores.values())[::-1], abs=1e-5)
    files = {"", "style.css", "page.js", "model.js", "ort.js", "ort.wasm", "models.json"}
    files |= {f"model-{number}.onnx" for number in range(len(LANGUAGES))}
    assert set(requests) == {(site + name, None) for name in files}


def test_typing_on_a_phone(page, site):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(site)
    box = page.get_by_label("Your text")
    for text, answer, direction in [
        (EGYPT, "ar-egyptian", "rtl"),
        (ENGLISH, "does not look like Arabic", "ltr"),
        ("@a 12", "No words yet", "ltr"),
        (f"{MOLDOVA} {HOSTILE}", "No answer", "ltr"),
    ]:
        box.fill(text)
        wait_for(page, answer)
        assert box.evaluate("box => getComputedStyle(box).direction") == direction
    press(page, "mine")
    page.get_by_role("heading", name=HOSTILE).wait_for()
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_a_download_shows_its_progress_and_can_be_tried_again(page, site):
    held = []
    page.route("**/model-0.onnx", lambda route: held.append(route), times=1)
    page.goto(site)
    page.locator("progress[value^='0.6']").wait_for()  # the runtime has come, and the model not
    held[0].fulfill(status=503)
    wait_for(page, "could not be downloaded (503)")
    press(page, "Arabic")
    wait_for(page, "ar-levantine")
    assert page.locator("progress").is_hidden()
