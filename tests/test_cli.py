"""`dendrostep course`, from a checkout and from a wheel."""

import errno
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import dendrostep as ds
import pytest
from dendrostep import cli
from dendrostep.course import copying, notebooks
from jupyterlab.labapp import LabApp

ROOT = Path(__file__).parents[1]
FIRST, SECOND = "01-merging.ipynb", "02-linkages.ipynb"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


@pytest.fixture
def release(tmp_path, monkeypatch):
    """The installed notebooks, in a place where a test can revise them."""
    folder = shutil.copytree(notebooks.folder(), tmp_path / "release")
    monkeypatch.setattr(notebooks, "folder", lambda: folder)
    return folder


@pytest.fixture
def course(tmp_path, monkeypatch, capsys, release):
    """Run the command with --no-open, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        assert cli.main(["course", "--no-open", *arguments]) == status
        return "".join(capsys.readouterr())

    return run


@pytest.fixture
def mine(course, tmp_path):
    course()
    return tmp_path / "dendrostep-course"


def test_the_default_folder_gets_the_student_copies_and_no_solutions(mine, release):
    assert contents(mine) == contents(release) and notebooks.START in contents(mine)
    assert not (mine / "solutions").exists()


@pytest.mark.parametrize("inside", [".", "solutions", "my notes/week 1"])
def test_inside_a_course_it_is_that_course_that_is_meant(course, mine, monkeypatch, inside):
    (mine / inside).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(mine / inside)
    assert f"The course is in {mine}\n" in course()
    assert not list(mine.rglob("dendrostep-course"))


def test_a_returning_student_is_told_where_to_go_on(course, mine, monkeypatch):
    assert f"Start with {notebooks.START}" in course()
    monkeypatch.chdir(mine)
    ds.lesson(2).check("three_linkages_by_hand", {"single": 3, "complete": 15, "average": 8})
    assert 'Go on with lesson 2. What is "closest"?, at exercise 2' in course()


def test_a_teacher_can_say_where_colab_gets_dendrostep(course, tmp_path):
    course("for-colab", "--colab-source", address := 'https://example.org/a "b".whl')
    for notebook in contents(tmp_path / "for-colab").values():
        exec("".join(json.loads(notebook)["cells"][1]["source"]).split("if ")[0], names := {})
        assert names["SOURCE"] == address


def test_a_teacher_can_ask_for_the_solutions(course, tmp_path, release):
    course("my classes/第一", "--solutions")
    assert contents(tmp_path / "my classes/第一/solutions") == contents(release / "solutions")


def test_a_second_run_writes_nothing(course, mine, monkeypatch):
    monkeypatch.setattr(copying, "write", None)
    assert "already up to date" in course()


def test_changed_work_is_kept_and_a_deleted_notebook_comes_back(course, mine, release):
    (mine / FIRST).write_text("my work")
    (mine / SECOND).unlink()
    report = course()
    assert contents(mine) == contents(release) | {FIRST: b"my work"}
    assert f"Kept your own version of 1 notebook:\n  {FIRST}" in report
    assert "Added 1 notebook." in report


def test_a_new_release_replaces_only_what_was_untouched(course, mine, release):
    (mine / FIRST).write_text("my work")
    for name in (FIRST, SECOND):
        (release / name).write_text("revised")
    report = course()
    assert f"Updated 1 notebook that you had not changed:\n  {SECOND}" in report
    assert f"that this release has revised:\n  {FIRST}" in report
    course()
    assert [(mine / name).read_text() for name in (FIRST, SECOND)] == ["my work", "revised"]


@pytest.mark.parametrize("record", [None, "", "[1]", "7", '{"01-merging.ipynb": []}'])
def test_without_a_sound_record_nothing_that_differs_is_replaced(course, mine, release, record):
    (mine / copying.RECORD).unlink()
    if record is not None:
        (mine / copying.RECORD).write_text(record)
    before = contents(mine)
    (release / FIRST).write_text("revised")
    course()
    assert contents(mine) == before


def test_a_link_in_place_of_a_notebook_is_left_alone(course, mine, tmp_path):
    (mine / FIRST).unlink()
    (mine / FIRST).symlink_to(tmp_path / "unplugged-drive.ipynb")
    course()
    assert (mine / FIRST).is_symlink() and not (mine / FIRST).exists()


def test_a_full_disk_leaves_no_half_notebook(course, mine, release, monkeypatch):
    def write_half(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(mine)
    (release / FIRST).write_text("revised")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert "No space left on device" in course(status=1)
    assert contents(mine) == before and not list(mine.glob(".*.partial"))


def test_a_folder_that_cannot_be_made_gets_a_message(course, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    report = course("notes.txt", status=1)
    assert "notes.txt" in report and "a folder that you can write to" in report
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_without_jupyterlab_it_copies_and_says_what_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "jupyterlab", None)
    assert cli.main(["course", str(tmp_path)]) == 1
    assert "pip install jupyterlab" in capsys.readouterr().err
    assert (tmp_path / FIRST).exists()


def test_jupyterlab_is_started_on_the_first_page_with_the_users_options(tmp_path, monkeypatch):
    launches = []
    monkeypatch.setattr(LabApp, "launch_instance", launches.append)
    monkeypatch.setattr(os, "environ", {})
    assert cli.main(["course", str(tmp_path), "--", "--port", "8890"]) == 0
    root, page = f"--ServerApp.root_dir={tmp_path}", f"/lab/tree/{notebooks.START}"
    assert launches == [[root, f"--LabApp.default_url={page}", "--port", "8890"]]


@pytest.mark.notebook
def test_it_works_from_a_wheel_outside_the_checkout(tmp_path):
    source = tmp_path / "source"
    for name in ("widget", "notebooks"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "setup.py", "MANIFEST.in", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run(build, cwd=source, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    shutil.rmtree(source)

    script = (
        "import dendrostep as ds, dendrostep.cli; print(ds.__file__);"
        "ds.cli.main(['course', '--no-open']); ds.lesson(1).solution('distance_by_hand')"
    )
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    assert output.startswith(str(tmp_path / "site")) and "wallet_to_book = " in output
    assert contents(tmp_path / "dendrostep-course") == contents(ROOT / "notebooks")
