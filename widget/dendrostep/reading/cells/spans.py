"""Cells as stretches of one buffer, so that a million numbers never become Python strings."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dendrostep.arrays import Floats

# How a cell is written, one bit each. EXACT needs no decimal mark. The two doubtful forms are
# 1.200 and 1,200. CODE has digits that a float would lose: those of 007, or of a card's number.
EMPTY, EXACT, POINT, COMMA, DOUBTFUL_POINT, DOUBTFUL_COMMA, CODE, OTHER = (1 << i for i in range(8))
LONGEST_NUMBER = 32
BATCH = 16_384
POWERS = np.cumprod([1, *[10] * LONGEST_NUMBER], dtype=np.longdouble)
LONGEST_EXACT = 19 if np.finfo(np.longdouble).nmant > 52 else 15


@dataclass(frozen=True)
class Spans:
    """Indexed like an array of strings. The buffer is UTF-8, and ends in some spare bytes."""

    buffer: Any
    starts: Any
    sizes: Any
    doubles_quotes: bool = False

    @classmethod
    def of(cls, texts: Any) -> "Spans":
        joined = "\0".join([*(text.replace("\0", "") for text in texts), " " * LONGEST_NUMBER])
        buffer = np.frombuffer(joined.encode(errors="replace"), np.uint8)
        ends = np.flatnonzero(buffer == 0)
        sizes = np.diff(ends, prepend=-1) - 1
        return cls(buffer, ends - sizes, sizes)

    def __getitem__(self, where: Any) -> "Spans":
        return replace(self, starts=self.starts[where], sizes=self.sizes[where])

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        starts, sizes = self.starts.ravel(), self.sizes.ravel() + 1
        texts = np.empty(len(starts), object)
        for at in (slice(first, first + BATCH) for first in range(0, len(starts), BATCH)):
            ends = np.cumsum(sizes[at])
            places = np.repeat(starts[at] + sizes[at] - ends, sizes[at]) + np.arange(ends[-1])
            joined = self.buffer.take(places)
            joined[ends - 1] = 0
            text = joined[:-1].tobytes().decode()
            texts[at] = (text.replace('""', '"') if self.doubles_quotes else text).split("\0")
        return texts.reshape(self.starts.shape)

    def scan(self) -> tuple[Any, Floats]:
        """Each cell's form, and the value of a plain number, with . or , as its decimal mark."""
        flat = replace(self, starts=self.starts.ravel("F"), sizes=self.sizes.ravel("F"))
        forms = np.where(flat.sizes > 0, np.uint8(OTHER), np.uint8(EMPTY))
        values = np.full(len(forms), np.nan)
        for first in range(0, len(forms), BATCH):
            part = flat[first : first + BATCH]
            is_short = (part.sizes > 0) & (part.sizes <= LONGEST_NUMBER)
            at = np.flatnonzero(is_short & (self.buffer.take(part.starts) - ord(",") < 14))
            forms[first + at], values[first + at] = _plain_numbers(part[at])
        return (*(part.reshape(self.starts.shape, order="F") for part in (forms, values)),)


def _plain_numbers(cells: Spans) -> tuple[Any, Floats]:
    """All the cells at once, in an array with a row for each character's place."""
    is_negative = cells.buffer.take(cells.starts) == ord("-")
    starts, sizes = cells.starts + is_negative, np.uint8(cells.sizes - is_negative)
    width = -(-int(np.max(sizes, initial=1)) // 8) * 8
    windows = np.ndarray(len(cells.buffer) - width + 1, f"V{width}", cells.buffer, strides=1)
    places = np.arange(width, dtype=np.uint8)[:, None]
    characters = windows[starts].view(np.uint8).reshape(-1, width).T.copy()
    characters *= places < sizes
    is_digit, is_comma = characters - ord("0") < 10, characters == ord(",")
    is_mark, is_exponent = is_comma | (characters == ord(".")), characters | 32 == ord("e")
    digits, marks, commas, exponents, decimals = (
        np.add.reduce(part.view(np.uint8), dtype=np.uint8)
        for part in (is_digit, is_mark, is_comma, is_exponent, is_mark * (sizes - 1 - places))
    )
    # Horner's rule, on neighbours two at a time, each round in the smallest type that holds it.
    parts, scales = (characters - ord("0")) * is_digit, is_digit * np.uint8(9) + 1
    for dtype in (np.uint8, np.uint16, np.uint32):
        parts, scales = parts.astype(dtype, copy=False), scales.astype(dtype, copy=False)
        parts, scales = parts[::2] * scales[1::2] + parts[1::2], scales[::2] * scales[1::2]
    whole = parts[0].astype(np.uint64)
    for part, scale in zip(parts[1:], scales[1:], strict=True):
        whole = whole * scale + part
    is_plain = (digits + marks == sizes) & (digits > 0) & (marks == (decimals > 0))
    leads_zero = characters[0] == ord("0")
    forms = np.where(commas, np.uint8(COMMA), np.uint8(POINT))
    forms <<= ((decimals == 3) & (digits > 3) & (digits < 7) & ~leads_zero) * np.uint8(2)
    np.copyto(forms, EXACT, where=marks == 0)
    np.copyto(forms, CODE, where=(marks == 0) & ((leads_zero & (digits > 1)) | (digits > 15)))

    values = whole / POWERS.astype(float).take(
        decimals, mode="clip"
    )  # one rounding, up to 15 digits
    long = np.flatnonzero(is_plain & (digits > 15))
    wide = whole[long] / POWERS[decimals[long]]
    values[long] = wide
    is_unsure = (exponents == 1) & (commas == 0) & (digits + marks + 2 >= sizes)
    is_halfway = np.abs(wide - values[long]) == np.spacing(values[long]) / 2
    is_unsure[long] = is_halfway | (digits[long] > LONGEST_EXACT)
    np.negative(values, out=values, where=is_negative)
    if is_unsure.any():
        is_plain &= ~is_unsure
        with suppress(ValueError):
            values[is_unsure] = np.asarray(cells[is_unsure]).astype(float)
            forms[is_unsure & (exponents > 0) & (marks > 0)] = POINT
            is_plain |= is_unsure
    forms[~is_plain], values[~is_plain] = OTHER, np.nan
    return forms, values
