"""Whether 1,234 is about one or about a thousand."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from dendrostep.arrays import Floats
from dendrostep.errors import InputError
from dendrostep.reading.numerals import decimal_marks, reads_two_ways, to_numbers

SAMPLE_SIZE = 300


def sample(cells: Any) -> Any:
    """A few hundred cells from all along a column."""
    return cells[:: len(cells) // SAMPLE_SIZE + 1]


@dataclass(frozen=True)
class Notation:
    """What is known about the decimal mark of a table."""

    given: str | None = None
    """The mark that the user named."""
    separator: str | None = None
    """What stands between the cells, if they come from text."""
    elsewhere: str | None = None
    """The mark on which the table's unmistakable numbers agree."""

    def informed_by(self, columns: Iterable[Any]) -> "Notation":
        votes = sum((decimal_marks(sample(cells)) for cells in columns), Counter[str]())
        return replace(self, elsewhere=next(iter(votes)) if len(votes) == 1 else None)

    def numbers(self, cells: Any, where: str) -> Floats:
        """The value of each cell, or NaN. `where` names the cells in an error."""
        return to_numbers(cells, self.given or self._mark(cells, where))

    def _mark(self, cells: Any, where: str) -> str:
        votes = decimal_marks(sample(cells))
        marked = []
        if not votes:
            marked = [c for c in cells if isinstance(c, str) and ("." in c or "," in c)]
            votes = decimal_marks(marked)
        if votes:
            return max(".,", key=votes.__getitem__)
        doubtful = next(filter(reads_two_ways, marked), None)
        if doubtful is None or self.elsewhere:
            return self.elsewhere or "."
        if self.separator == "," or ("." in doubtful and self.separator != ";"):
            return "."
        # Semicolons go with decimal commas, unless the column reads like 950 and 1,200.
        like_thousands = len(marked) < len(cells) and any(cell.endswith("0") for cell in marked)
        if self.separator == ";" and "," in doubtful and not like_thousands:
            return ","
        small, large = sorted((to_numbers([doubtful], mark)[0] for mark in ".,"), key=abs)
        raise InputError(
            f"In {where}, {doubtful.strip()!r} could be {small:g} or {large:g}, and no other "
            "number settles it. Write the numbers without thousands separators and with a decimal "
            "point, or name the file's decimal mark: ds.read(path, decimal='.') or decimal=','."
        )
