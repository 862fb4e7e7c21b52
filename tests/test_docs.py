"""The manual's examples run, and print what it says.

`python` blocks are run, and `toml` blocks are read as recipes. In `pycon` and `console` blocks each
prompt is run and what follows it is compared. `sh` blocks install, serve or need the corpora.
"""

import doctest
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dialect_onnx_train.recipe import load_variants
from samples import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def parts(output):
    """Text and decimals in turn. What training gives moves a little from machine to machine."""
    pieces = re.split(r"(\d+\.\d+)", output)
    return [float(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("node_modules"))
    text, names = page.read_text("utf-8"), {}
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            exec(block, names)
        elif language == "pycon":
            session = doctest.DocTestParser().get_doctest(block, names, page.name, None, None)
            assert not doctest.DocTestRunner().run(session, clear_globs=False).failed
            names = session.globs
        elif language == "toml":
            (recipe := Path(block.split()[1])).write_text(block, "utf-8")
            assert load_variants(recipe)
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
                printed = subprocess.check_output(command, shell=True, stderr=subprocess.STDOUT)
                assert not shown or parts(printed.decode()) == pytest.approx(parts(shown), abs=0.03)
    for link in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (page.parent / link).exists(), link


def test_the_command_line_page_is_current():
    page = runpy.run_path(str(ROOT / "docs/generate_cli.py"))["page"]()
    assert (ROOT / "docs/cli.md").read_text("utf-8") == page
