"""The one error that users are meant to see."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, NamedTuple


class Advice(NamedTuple):
    """One way to settle an `InputError`: words that fit on a button, and the options to pass."""

    label: str
    options: dict[str, Any]

    def added_to(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """The options of the call that failed, with these on top. Dicts are merged.

        >>> Advice("Measure it", {"roles": {"b": "measure"}}).added_to({"roles": {"a": "label"}})
        {'roles': {'a': 'label', 'b': 'measure'}}
        """
        merged = dict(options)
        for name, value in self.options.items():
            merged[name] = (merged.get(name) or {}) | value if isinstance(value, dict) else value
        return merged

    def __str__(self) -> str:
        code = ", ".join(f"{name}={value!r}" for name, value in self.options.items())
        return f"{code} ({self.label[:1].lower()}{self.label[1:]})"


class InputError(ValueError):
    """Something is wrong with the input, or it can be read in two ways.

    Parameters
    ----------
    message : str
        What is wrong, and where.
    advice : iterable of (str, dict)
        Each way to settle it: a short label, and the options to pass.
    hint : str
        Anything more that only someone who writes code can use.

    Attributes
    ----------
    message : str
        The cause alone. ``str(error)`` adds the advice as code, and the hint.
    advice : tuple of Advice
        Pairs of ``label`` and ``options``. Empty if the input itself has to change.
    layout : Layout or None
        What the reader had made of a table when it stopped.

    Examples
    --------
    >>> print(InputError("Row 3 has a gap.", [("Leave it out", {"missing": "drop"})]))
    Row 3 has a gap. Pass missing='drop' (leave it out).
    """

    def __init__(
        self, message: str, advice: Iterable[tuple[str, dict[str, Any]]] = (), hint: str = ""
    ) -> None:
        super().__init__(message)
        self.message, self.hint = message, hint
        self.advice = tuple(Advice(*way) for way in advice)
        self.layout: Any = None

    def __str__(self) -> str:
        ways = f"Pass {', or '.join(map(str, self.advice))}." if self.advice else ""
        return " ".join(filter(None, [self.message, ways, self.hint]))


def whole_number(value: Any, name: str, lowest: int, highest: int) -> int:
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not is_whole or not lowest <= value <= highest:
        raise InputError(
            f"{name} must be a whole number from {lowest} to {highest:,}, not {value!r}."
        )
    return int(value)
