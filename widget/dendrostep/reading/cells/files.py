"""A file, or its content, as cells or as a data frame."""

import gzip
import io
import json
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from dendrostep.errors import InputError
from dendrostep.memory import require_memory
from dendrostep.reading.cells.programs import from_program, program_format
from dendrostep.reading.cells.text import from_text
from dendrostep.reading.layout import Source
from dendrostep.wording import did_you_mean

LARGEST_FILE = 500_000_000
MEMORY_PER_BYTE = 25
# The decoder judges words. A sign outside any word, as in £5, it would take for a Polish letter.
LONE_SIGN = re.compile(rb"[\x80-\xff](?<![A-Za-z\x80-\xff].)(?![\x80-\xff]|[A-Za-z]{2})")
ENCODINGS = {"Western": "cp1252", "Mac": "mac_roman", "Central European": "cp1250"}
ENCODINGS |= {"Cyrillic": "cp1251", "Greek": "cp1253", "Turkish": "cp1254", "Japanese": "cp932"}
ENCODINGS |= {"Chinese": "gb18030", "Korean": "cp949"}


def from_file(file: Any, options: Mapping[str, Any]) -> Source:
    """`options` are those of `read` that were given."""
    path = file if isinstance(file, str | PathLike) else getattr(file, "name", None)
    name = Path(path).name if isinstance(path, str | PathLike) else None
    return replace(_source(_content(file), options), name=name, options=options)


def _source(content: bytes | str, options: Mapping[str, Any]) -> Source:
    separator, encoding = options.get("separator"), options.get("encoding")
    if isinstance(content, str):
        return from_text(content, separator)
    if format := program_format(content):
        return from_program(content, format, options, LARGEST_FILE)
    text, used = _decoded(content, encoding)
    note = f"Text was read as {used}. If letters look wrong, save the file as 'CSV UTF-8'."
    notes = () if encoding or used.startswith("utf") else (note,)
    return replace(from_text(text, separator), encoding=used, notes=notes)


def text_of(file: Any) -> str:
    """The text of a file that is given by its name, open, or as bytes."""
    return content if isinstance(content := _content(file), str) else _decoded(content, None)[0]


def _decoded(content: bytes, encoding: Any) -> tuple[str, str]:
    """The text and its encoding: Unicode, or the decoder's choice, or else the user is asked."""
    try:
        return content.decode(used := str(encoding or json.detect_encoding(content))), used
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try 'utf-8' or 'cp1252'.") from None
    except UnicodeError:
        content = content.removeprefix(BOM_UTF8)
    if b"\0" in content:
        raise InputError("The file is not CSV, TSV or a workbook. Save it as one of those.")
    if not encoding:
        with suppress(ImportError, UnicodeError):  # the decoder does not run in a browser
            from chardetng_py import detect

            return content.decode(used := detect(LONE_SIGN.sub(b"", content))), used
    words = re.findall(rb"[^\s,;\"]*[\x80-\xff][^\s,;\"]*", content[:100_000])[:2]
    ways = []
    for name, codec in ENCODINGS.items():
        with suppress(UnicodeError):
            sample = content.decode(codec) and b" ".join(words).decode(codec)[:24]
            ways.append((f"{name}: {sample}", {"encoding": codec}))
    raise InputError(f"The file is not valid {encoding or 'Unicode'}. Which is spelt right?", ways)


def _content(file: Any) -> bytes | str:
    """Unpacked, if it is gzipped."""
    if not isinstance(file, bytes | bytearray | memoryview) and not hasattr(file, "read"):
        file = _from_path(file)
    try:
        _check_size(len(content := file.read() if hasattr(file, "read") else bytes(file)))
        if content[:2] == b"\x1f\x8b":
            packed, content = gzip.GzipFile(fileobj=io.BytesIO(content)), bytearray()
            while piece := packed.read(10_000_000):
                content += piece
                _check_size(len(content))
    except UnicodeError as error:
        raise InputError("The file was opened in the wrong encoding. Pass its name.") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError("The gzip file is damaged or cut short. Fetch it again.") from error
    return content if isinstance(content, str) else bytes(content)


def _from_path(name: Any) -> bytes:
    if not isinstance(name, str | PathLike) or "\n" in str(name):
        raise InputError(
            "This is no file's name. For a table in Python use ds.points, and for a pasted matrix "
            "ds.distances or ds.similarities."
        )
    if "://" in str(name):
        raise InputError("Only files on this computer can be opened. Download the file first.")
    path = Path(name).expanduser()
    try:
        _check_size(path.stat().st_size)
        return path.read_bytes()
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
