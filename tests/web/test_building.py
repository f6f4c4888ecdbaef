"""What `dendrostep site` does to a folder, and how it refuses."""

import json
import re
import sys

import nbformat
import pytest
from dendrostep import InputError, cli
from dendrostep.course import notebooks, site
from dendrostep.course.copying import copy_files
from dendrostep.course.site import lite, pages
from dendrostep.course.site.cells import prose


def test_republishing_replaces_and_removes_only_the_sites_untouched_files(tmp_path):
    def publish(**files):
        return copy_files(files, tmp_path, site.RECORD, removes_old=True)

    for name in ("CNAME", "index"):
        (tmp_path / name).write_bytes(b"mine")
    publish(index=b"1", same=b"1", revised=b"1", edited=b"1", old=b"1", old_edited=b"1")
    for name in ("edited", "old_edited"):
        (tmp_path / name).write_bytes(b"mine")
    publish(index=b"2", same=b"1", revised=b"2", edited=b"2")
    assert {path.name: path.read_bytes() for path in tmp_path.glob("[!.]*")} == {
        **dict.fromkeys(["CNAME", "index", "edited", "old_edited"], b"mine"),
        "same": b"1",
        "revised": b"2",
    }


def test_the_command_names_a_file_that_it_kept(tmp_path, monkeypatch, capsys):
    for name in ("lesson_files", "practice_files"):
        monkeypatch.setattr(pages, name, lambda *_: {})
    monkeypatch.setattr(lite, "files", lambda serves_python: {})
    monkeypatch.setattr(pages, "as_page", lambda widget: {"kind": "Stepper", "page": ""})
    (tmp_path / "playground.html").write_text("mine")
    assert cli.main(["site", str(tmp_path)]) == 0
    assert "Kept your own playground.html" in capsys.readouterr().out
    assert (tmp_path / "playground.html").read_text() == "mine"
    index = (tmp_path / "index.html").read_text("utf-8")
    assert all(f'href="{path.stem}.html"' in index for path in notebooks.solution_notebooks())


def release(folder, version="0.27.7"):
    names = [*lite.AT_START, *lite.ON_IMPORT, "openblas", "sympy"]
    packages = {name: {"file_name": f"{name}.whl", "depends": []} for name in names}
    packages["scipy"]["depends"] = ["openblas"]
    for name in (*lite.RUNTIME, *(f"{name}.whl" for name in names)):
        (folder / name).touch()
    (folder / lite.LOCK).write_text(
        json.dumps({"info": {"version": version}, "packages": packages})
    )
    return folder


def test_only_the_needed_part_of_pyodide_is_copied_and_a_gap_is_named(tmp_path, capsys):
    (release(tmp_path) / "pillow.whl").unlink()
    names = {name.split("/")[-1] for name in lite.pyodide_files(tmp_path)}
    said = capsys.readouterr().out.splitlines()
    assert "openblas.whl" in names and "sympy.whl" not in names
    assert len(said) == 1 and "pillow.whl" in said[0]


def test_bad_arguments_are_refused_before_any_work(tmp_path, capsys):
    def refusal(*words):
        assert cli.main(["site", *map(str, words)]) == 1
        said = capsys.readouterr()
        assert said.out == "" and not (tmp_path / "site").exists()
        return said.err

    assert "not an unpacked Pyodide" in refusal(tmp_path / "site", "--pyodide", tmp_path)
    assert "0.28.0" in refusal(tmp_path / "site", "--pyodide", release(tmp_path, "0.28.0"))
    assert "Cannot write" in refusal(tmp_path / "pyodide.js")


def test_without_the_extra_it_says_what_to_install(tmp_path, monkeypatch, capsys):
    for name in [name for name in sys.modules if name.startswith("dendrostep.course.site")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "latex2mathml.converter", None)
    assert cli.main(["site", str(tmp_path)]) == 1
    assert 'pip install ".[site]"' in capsys.readouterr().err


@pytest.mark.notebook
def test_a_lesson_that_fails_is_named(tmp_path):
    lesson = tmp_path / "01-broken.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 / 0")]), lesson)
    with pytest.raises(InputError, match="(?s)01-broken.ipynb stopped.*ZeroDivisionError"):
        site.build_site(tmp_path / "site", lessons=[lesson])
    assert list((tmp_path / "site").glob("*.html")) == []


@pytest.mark.parametrize("path", notebooks.solution_notebooks(), ids=lambda path: path.stem)
def test_every_formula_and_link_is_converted(path):
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "markdown":
            html = re.sub(r"(?s)<(code|pre)\b.*?</\1>", "", prose(cell.source))
            assert re.findall(r'\$\S|\\[a-zA-Z]+|\.ipynb"', html) == [], cell.source
