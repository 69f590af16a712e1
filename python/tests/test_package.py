"""The command, the stubs, the manual and the notebook."""

import doctest
import json
import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import nbclient
import nbformat
import pytest

import cpsolve

ROOT = Path(__file__).parents[2]
COMMAND = str(Path(sysconfig.get_path("scripts")) / "cpsolve")


def run(folder, *arguments, text=""):
    return subprocess.run(arguments, cwd=folder, input=text, capture_output=True, text=True, check=False)


def test_the_command_works_in_an_empty_folder(tmp_path):
    assert run(tmp_path, COMMAND, "example", "hitori").returncode == 0
    assert run(tmp_path, COMMAND, "hitori.cp", "hitori.txt", "--unique").stdout.endswith("the solution is unique\n")
    assert run(tmp_path, sys.executable, "-m", "cpsolve", "-V").stdout == f"cpsolve {cpsolve.__version__}\n"
    ran = run(tmp_path, COMMAND, "-", text="var x in 1..3; x < y")
    with pytest.raises(cpsolve.ModelError) as raised:
        cpsolve.Model("var x in 1..3; x < y").solve()
    assert (ran.returncode, ran.stderr) == (2, f"{raised.value}\n".replace("<model>", "<stdin>"))


@pytest.mark.parametrize("start", [[COMMAND], [sys.executable, "-m", "cpsolve"]])
def test_minizinc_is_told_of_the_command_and_not_of_python(tmp_path, start):
    run(tmp_path, *start, "minizinc", "install", "--dir", ".")
    assert Path(json.loads((tmp_path / "cpsolve.msc").read_text())["executable"]).with_suffix("") == Path(COMMAND)


@pytest.mark.skipif(os.name == "nt", reason="it sends a signal")
def test_the_command_takes_ctrl_c_as_its_own(tmp_path, endless):
    (tmp_path / "ruler.cp").write_text(endless.replace("24", "13") + "minimize mark[13]")
    arguments = [COMMAND, "ruler.cp", "--improving"]
    with subprocess.Popen(arguments, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert "interrupted" in child.stdout.read()
        assert (child.wait(), child.stderr.read()) == (130, "")


def test_the_stubs_agree_with_the_module(tmp_path):
    ran = run(tmp_path, sys.executable, "-m", "mypy.stubtest", "cpsolve._core")
    assert ran.returncode == 0, ran.stdout


def test_the_manual_says_what_the_package_does(monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (ROOT / "docs/python.md").read_text(encoding="utf-8").replace("```", "")
    test = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert outcome.failed == 0
    assert outcome.attempted > 10


def test_the_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "python/tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [output["data"] for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output]
    assert sum("image/svg+xml" in it or "text/html" in it for it in shown) >= 4
    assert "92" in [it["text/plain"] for it in shown]
