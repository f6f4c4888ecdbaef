"""A file, or its content, as cells."""

import gzip
import io
import re
import zlib
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.reading.cells.grid import Source
from dendrostep.reading.cells.text import from_text
from dendrostep.reading.cells.workbooks import from_workbook
from dendrostep.wording import did_you_mean

LARGEST_FILE = 500_000_000
MEMORY_PER_BYTE = 10
CONTROL_CHARACTER = re.compile(r"[\x01-\x08\x0e-\x19]")
WORKBOOKS, GZIP = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), b"\x1f\x8b"
# Code pages that few tables are saved in, and that short Western ones are easily taken for.
UNLIKELY = ["cp437", "cp775", "cp850", "cp852", "cp865", "hp-roman8", "iso-8859-2", "windows-1257"]
UNLIKELY += ["maciceland", "maclatin2", "macroman", "macturkish", "cp1006"]
UNLIKELY += [f"iso8859-{part}" for part in (3, 4, 10, 13, 14, 15, 16)]
# The codecs that write a file's mark back. Excel knows Unicode only by it.
MARKED = {"utf-8": "utf-8-sig", "utf-16le": "utf-16", "utf-16be": "utf-16"}
SAVE_AGAIN = "Save it as .xlsx or as 'CSV UTF-8'."


def from_file(file: Any, sheet: Any, hidden: Any, encoding: Any, separator: Any) -> Source:
    content = _content(file)
    if isinstance(content, bytes) and content.startswith(GZIP):
        try:
            content = _content(gzip.GzipFile(fileobj=io.BytesIO(content)))
        except (OSError, EOFError, zlib.error) as error:
            raise InputError("The gzip file is damaged or cut short. Fetch it again.") from error
    if isinstance(content, str):
        return from_text(content, separator)
    if content.startswith(WORKBOOKS):
        return from_workbook(content, sheet, hidden, LARGEST_FILE)
    text, used, saved = _decoded(content, encoding)
    if len(CONTROL_CHARACTER.findall(text[:2000])) > 3:
        raise InputError(f"The file is not CSV, TSV or xlsx. {SAVE_AGAIN}")
    note = f"Text was read as {used}. If letters look wrong, save the file as 'CSV UTF-8'."
    notes = () if encoding or used.startswith("utf") else (note,)
    return replace(from_text(text, separator, saved), encoding=used, notes=notes)


def _decoded(content: bytes, encoding: Any) -> tuple[str, str, bytes | None]:
    """The text, its encoding, and its bytes if they are UTF-8."""
    from bs4 import UnicodeDammit

    if not encoding:
        found = UnicodeDammit(
            content or b"\n", user_encodings=["utf-8"], exclude_encodings=UNLIKELY
        )
        used = found.original_encoding or "utf-8"
        is_utf8 = used == "utf-8" and not found.contains_replacement_characters
        used = MARKED.get(used, used) if used == found.detector.sniffed_encoding else used
        return found.unicode_markup or "", used, found.markup if is_utf8 else None
    try:
        return content.decode(str(encoding)), encoding, None
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try 'utf-8' or 'cp1252'.") from None
    except UnicodeError as error:
        raise InputError(f"The file is not valid {encoding}. {SAVE_AGAIN}") from error


def _content(file: Any) -> bytes | str:
    if isinstance(file, bytes | bytearray | memoryview):
        file = io.BytesIO(file)
    if hasattr(file, "read"):
        try:
            content = file.read(LARGEST_FILE + 1)
        except UnicodeError as error:
            raise InputError("The file was opened in the wrong encoding. Pass its name.") from error
        _check_size(len(content))
        return content
    if not isinstance(file, str | PathLike) or "\n" in str(file):
        raise InputError(
            "ds.read takes a file's name. For a table in Python use ds.points, and for a pasted "
            "matrix ds.distances or ds.similarities."
        )
    if "://" in str(file):
        raise InputError("ds.read opens files on this computer. Download the file first.")
    path = Path(file).expanduser()
    try:
        _check_size(path.stat().st_size)
        with path.open("rb") as opened:
            return _content(opened)
    except FileNotFoundError:
        folder = path.absolute().parent
        nearby = did_you_mean(path.name, (other.name for other in folder.glob("*.*")))
        raise InputError(f"There is no file {path.name!r} in {folder}.{nearby}") from None
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from error


def _check_size(size: int) -> None:
    instead = "Keep only the rows and columns that you need."
    if size > LARGEST_FILE:
        raise InputError(f"The file is over the limit of {LARGEST_FILE / 1e6:.0f} MB. {instead}")
    require_memory(MEMORY_PER_BYTE * size, f"Reading a file of {size / 1e6:,.0f} MB", instead)
