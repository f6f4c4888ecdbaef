"""Writing a problem set's files, so that none is lost or left half-written."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from dendrostep import storage
from dendrostep.errors import InputError
from dendrostep.html import CLOSING, OPENING
from dendrostep.problems.sets.record import SetRecord
from dendrostep.set_files import HANDOUTS, PRIVATE, page_paths


def claim_folder(folder: Path, old: SetRecord | None, record: SetRecord) -> None:
    """Save the record, unless its new pages would be mistaken for files that are already there."""
    ours, private = page_paths(old.batches) if old else {}, folder / PRIVATE
    with storage.writing(folder):
        taken = [path for path in (folder, folder / HANDOUTS, private) if path.is_file()]
        new = [folder / path for path in page_paths(record.batches) if path not in ours]
        taken += [path for path in new if path.exists()]
        if not old and private.is_dir():
            # A lone .gitignore is what an earlier attempt leaves on a full disk.
            taken += [path for path in private.iterdir() if path.name != ".gitignore"]
        if taken:
            raise InputError(f"{taken[0]} is in the way, and not of this set. Use a new folder.")
        if not old:
            private.mkdir(parents=True, exist_ok=True)
            private.chmod(0o700)
            storage.write(private / ".gitignore", b"*\n")
    record.save(folder, old)


def is_page_missing(path: Path) -> bool:
    """Whether the page is not there, or is one of ours that was cut short."""
    with storage.writing(path):
        page = path.read_bytes() if path.exists() else b""
    is_ours = OPENING.encode().startswith(page[: len(OPENING)])
    return is_ours and CLOSING.strip().encode() not in page


def write_pages(pages: Mapping[Path, str]) -> None:
    """All of the new pages or none, so that nobody prints a part of the class."""
    new = [path for path in pages if not path.exists()]
    try:
        for path, page in pages.items():
            storage.write(path, page.encode(), is_the_sets_own=True)
    except BaseException as error:
        for path in (path for path in new if path.exists()):
            path.unlink()
        if isinstance(error, InputError):
            again = "None of the new pages was kept. Put that right, and make the same call again."
            raise InputError(f"{error} {again}") from None
        raise


def private_path(folder: Path, name: str | PathLike[str], suffixes: tuple[str, ...]) -> Path:
    """Where a file that holds answers goes: in private/, and nowhere else."""
    path, private = storage.with_suffix_among(name, suffixes), folder / PRIVATE
    if path.parent not in (Path(), PRIVATE) and path.parent.resolve() != private.resolve():
        raise InputError(f"This file holds answers, so it goes into {private}. Give only its name.")
    return private / path.name
