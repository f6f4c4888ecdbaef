"""Cells as stretches of one buffer, so that a million numbers never become Python strings."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dendrostep.arrays import Floats, strips
from dendrostep.threads import in_threads

# How a cell is written, one bit each. EXACT needs no decimal mark. The two doubtful forms are
# 1.200 and 1,200. CODE has digits that a float would lose: those of 007, or of a card's number.
EMPTY, EXACT, POINT, COMMA, DOUBTFUL_POINT, DOUBTFUL_COMMA, CODE, OTHER = (1 << i for i in range(8))
LONGEST_NUMBER = 32
BATCH = 32_768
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
        for at in strips(len(starts), 1, BATCH):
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

        def fill(batch: slice) -> None:
            part = flat[batch]
            may_be = (part.sizes > 0) & (part.sizes <= LONGEST_NUMBER)
            may_be &= self.buffer.take(part.starts) - ord(",") <= ord("9") - ord(",")
            if may_be.any():
                at = kept(may_be)
                forms[batch][at], values[batch][at] = _plain_numbers(part[at])

        list(in_threads(fill, strips(len(forms), 1, BATCH)))
        shape = self.starts.shape
        return forms.reshape(shape, order="F"), values.reshape(shape, order="F")


def kept(mask: Any) -> Any:
    """An index for the true places, which copies nothing if only some at the start are false."""
    first = int(mask.argmax()) if len(mask) else 0
    return slice(first, None) if mask[first:].all() else mask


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
    is_doubtful = (decimals == 3) & (digits > 3) & (digits < 7) & ~leads_zero
    is_code = (leads_zero & (digits > 1)) | (digits > 15)
    marked = (POINT << (commas > 0).view(np.uint8)) << 2 * is_doubtful.view(np.uint8)
    forms = np.where(marks > 0, marked, EXACT + (CODE - EXACT) * is_code.view(np.uint8))

    # Up to 15 digits the quotient is rounded once, and so is exact. Longer ones are rounded twice,
    # which matters only halfway between two floats. Python reads those, and exponents.
    values = whole.view(np.int64) / POWERS.astype(float).take(decimals, mode="clip")
    is_unsure = (exponents == 1) & (commas == 0) & (digits + marks + 2 >= sizes)
    if len(long := np.flatnonzero(is_plain & (digits > 15))):
        wide = whole.take(long) / POWERS.take(decimals.take(long))
        values[long] = rounded = wide.astype(float)
        step = 2 * (wide - rounded).astype(float)
        is_halfway = (step != 0) & (rounded + step - rounded == step)
        is_unsure[long] = is_halfway | (digits.take(long) > LONGEST_EXACT)
    values *= 1 - 2 * is_negative.view(np.int8)
    if is_unsure.any():
        is_plain &= ~is_unsure
        with suppress(ValueError):
            values[is_unsure] = np.asarray(cells[is_unsure]).astype(float)
            forms[is_unsure & (exponents > 0) & (marks > 0)] = POINT
            is_plain |= is_unsure
    if not is_plain.all():
        forms[~is_plain], values[~is_plain] = OTHER, np.nan
    return forms, values
