"""The one error that users are meant to see."""

from numbers import Integral
from typing import Any


class InputError(ValueError):
    """Something is wrong with the input. The message says what, where, and what to type."""


def whole_number(value: Any, name: str, lowest: int, highest: int) -> int:
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not is_whole or not lowest <= value <= highest:
        raise InputError(
            f"{name} must be a whole number from {lowest} to {highest:,}, not {value!r}."
        )
    return int(value)
