"""Getting dendrostep to run: in Colab, from `run.py`, and without threads or psutil."""

import importlib.util
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from types import ModuleType, SimpleNamespace

import IPython
import nbformat
import pytest
from dendrostep.course import notebooks
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
COLAB_CELLS = {
    next(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
    for path in notebooks.folder().rglob("[!.]*.ipynb")
    if ".ipynb_checkpoints" not in path.parts
}


def test_our_requirements_admit_colabs_versions():
    lines = Path(__file__).with_name("colab-pins.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    ours = {need.name: need.specifier for need in map(Requirement, PROJECT["dependencies"])}
    assert ours.keys() - pins.keys() == {"chardetng-py"}  # all else, Colab has already
    assert [name for name in ours.keys() & pins.keys() if pins[name] not in ours[name]] == []


def test_a_hub_keeps_its_jupyterlab():
    (lab,) = map(Requirement, PROJECT["optional-dependencies"]["lab"])
    assert "4.0.0" in lab.specifier
    assert not any("jupyterlab" in need for need in PROJECT["dependencies"])


@pytest.mark.parametrize(
    "in_colab, is_installed, source, installs",
    [
        (False, False, "", []),
        (True, True, "", []),
        (True, False, "", ['pip install --quiet "./uploaded.whl"']),
        (
            True,
            False,
            "https://example.org/d.zip",
            ['pip install --quiet "https://example.org/d.zip"'],
        ),
    ],
)
def test_every_notebook_sets_itself_up_in_colab_and_never_by_name(
    monkeypatch, in_colab, is_installed, source, installs
):
    (cell,) = COLAB_CELLS
    if in_colab:
        colab = ModuleType("google.colab")
        colab.files = SimpleNamespace(upload=lambda: {"uploaded.whl": b""})
        monkeypatch.setitem(sys.modules, "google.colab", colab)
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: is_installed)
    magics = []
    shell = SimpleNamespace(run_line_magic=lambda *words: magics.append(" ".join(words)))
    monkeypatch.setattr(IPython, "get_ipython", lambda: shell)
    exec(cell.replace('""', repr(source), 1), {})
    assert magics == installs


@pytest.mark.skipif(os.name == "nt", reason="Windows has a launcher in place of a link")
def test_run_py_links_the_interpreter_and_leaves_a_running_one_alone(tmp_path, monkeypatch):
    (tmp_path / "run.py").write_bytes((ROOT / "run.py").read_bytes())
    spec = importlib.util.spec_from_file_location("run", tmp_path / "run.py")
    spec.loader.exec_module(run := importlib.util.module_from_spec(spec))
    monkeypatch.setattr(run, "subprocess", SimpleNamespace(call=lambda *_, **__: 0))  # no pip
    run.PYTHON.parent.mkdir(parents=True)
    run.PYTHON.symlink_to(tmp_path / "a-python-that-was-removed")
    run.create()
    assert run.PYTHON.is_symlink() and run.PYTHON.exists()
    monkeypatch.setattr(run.venv, "create", None)
    run.create()


AS_IN_PYODIDE = """
import sys, threading
import ipywidgets  # whose version 7 loads a kernel that Pyodide replaces

def refuse(_):
    raise RuntimeError("can't start new thread")

sys.modules["psutil"] = None
threading.Thread.start = refuse

import numpy as np
import dendrostep as ds

for data in (ds.datasets.products(), np.random.default_rng(0).random((3000, 2))):
    stepper = ds.Stepper(data, "ward")
    stepper.step += 1
    stepper._footer.actions["idle"](stepper.step), stepper._still()
    stepper.method = "single"
    print(len(data) - stepper.clusters.nunique() == stepper.step > 0)
"""


@pytest.mark.slow
def test_a_stepper_steps_without_psutil_or_threads():
    result = subprocess.run([sys.executable, "-c", AS_IN_PYODIDE], capture_output=True, text=True)
    assert result.stdout.split() == ["True", "True"], result.stderr
