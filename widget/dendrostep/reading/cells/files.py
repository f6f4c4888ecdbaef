"""A file, or its content, as cells."""

import gzip
import io
import json
import re
import zlib
from dataclasses import replace
from importlib.util import find_spec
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
# Prices and units have £, ¥ and µ, which a detector of languages takes for Polish or Chinese.
LONE_SIGN = re.compile(rb"(?<![A-Za-z\x80-\xff])[\xa3\xa5\xb5](?![A-Za-z\x80-\xff]{2}|[\x80-\xff])")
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
    used = str(encoding or _encoding(content))
    try:
        text = content.decode(used)
    except LookupError:
        raise InputError(f"There is no encoding {used!r}. Try 'utf-8' or 'cp1252'.") from None
    except UnicodeError as error:
        fault = f"not valid {used}" if encoding else "not CSV, TSV or xlsx in a known encoding"
        is_text = not any(byte in content for byte in b"\0\x81\x8d\x8f\x90\x9d")
        ways = [("It is Western European", {"encoding": "cp1252"})] * is_text
        raise InputError(f"The file is {fault}. {SAVE_AGAIN}", ways) from error
    if len(CONTROL_CHARACTER.findall(text[:2000])) > 3:
        raise InputError(f"The file is not CSV, TSV or xlsx. {SAVE_AGAIN}")
    note = f"Text was read as {used}. If letters look wrong, save the file as 'CSV UTF-8'."
    notes = () if encoding or used.startswith("utf") else (note,)
    return replace(from_text(text, separator), encoding=used, notes=notes)


def _encoding(content: bytes) -> str:
    """What a byte-order mark says, or Firefox's detector on the first lines beyond ASCII."""
    marked = json.detect_encoding(content)
    # The detector has no wheel for some platforms, where other encodings have to be named.
    if marked != "utf-8" or content.isascii() or not find_spec("chardetng_py"):
        return marked
    from chardetng_py import detect  # type: ignore[import-untyped]

    first = len(content) - len(content.lstrip(bytes(range(128))))
    end = content.find(b"\n", first + 20_000) + 1 or None
    sample = LONE_SIGN.sub(b"\x80", content[max(0, first - 100) : end]) + b"\n"
    return detect(sample, allow_utf8=True).lower().replace("shift_jis", "cp932")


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
