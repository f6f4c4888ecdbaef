"""Files are written whole or not at all, and never over a problem set's."""

import errno
from pathlib import Path

import dendrostep as ds
import pytest
from dendrostep import storage


def test_a_full_disk_leaves_the_older_file_and_no_litter(tmp_path, monkeypatch):
    path = tmp_path / "page.html"
    path.write_text("older")

    def run_out(file, content):
        file.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", run_out)
    with pytest.raises(ds.InputError, match="page.html.*No space left"):
        storage.write(path, b"newer")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["older"]


@pytest.mark.parametrize("name", ["file/page.html", "folder.html", "x" * 300 + ".html"])
def test_a_path_that_cannot_be_written(tmp_path, name):
    (tmp_path / "file").touch()
    (tmp_path / "folder.html").mkdir()
    with pytest.raises(ds.InputError, match="Cannot write"):
        storage.write(tmp_path / name, b"")
    with pytest.raises(ds.InputError, match="Cannot write"):
        ds.worked_solution(ds.problem(1, 4)).save(tmp_path / name)


@pytest.mark.parametrize(
    ("path", "words"), [("a.doc", "end the name in .html"), ("no/a.html", "no folder"), (3, "name")]
)
def test_a_destination_is_checked(path, words):
    with pytest.raises(ds.InputError, match=words):
        storage.destination(path, [".html"])


def test_no_save_replaces_a_sets_files(tmp_path, monkeypatch):
    quiz = ds.problem_set(tmp_path / "quiz", ["Ann"], n=4)
    before = {path: path.read_bytes() for path in quiz.folder.rglob("*.html")}
    (tmp_path / "link").symlink_to(quiz.folder / "private")
    monkeypatch.chdir(quiz.folder / "private")
    for path in [*before, tmp_path / "link" / "keys.html", Path("keys.html"), Path("keys-2.html")]:
        with pytest.raises(ds.InputError, match="belongs to the problem set"):
            storage.write(path, b"")
        with pytest.raises(ds.InputError, match="belongs to the problem set"):
            ds.cluster(quiz["Ann"]).report(path)
    assert len(before) == 3 and all(path.read_bytes() == before[path] for path in before)
    storage.write(Path("notes.html"), b"")
    storage.write(tmp_path / "other" / "private" / "keys.html", b"")


def test_a_replaced_file_keeps_its_link_and_its_permissions(tmp_path):
    file, link = tmp_path / "slides.pdf", tmp_path / "link.pdf"
    file.touch(0o600)
    link.symlink_to(file)
    storage.write(link, b"new")
    assert (file.read_bytes(), link.is_symlink(), file.stat().st_mode % 0o1000) == (
        b"new",
        True,
        0o600,
    )
