"""The one short name that a cluster goes by in panels, matrices and explanations."""

from collections import Counter
from functools import cached_property

import pandas as pd

from dendrostep.tree.hierarchy import Hierarchy

LONGEST_LABEL = 18
LONGEST_JOINED = 12
LONGEST_NUMBERS = 9
MOST_LETTERS = 7


def shorten(text: str, longest: int) -> str:
    """One line of at most `longest` characters. Labels often differ only at the end, so keep it."""
    text = " ".join(text.split())
    last_word = len(text.rpartition(" ")[2])
    tail = last_word if longest // 3 < last_word <= longest // 2 else longest // 3
    return text if len(text) <= longest else f"{text[: longest - tail - 1]}…{text[-tail:]}"


class Names:
    """Letters run together (ABC), words are joined (Book+Tablet), and the rest is counted."""

    def __init__(self, labels: pd.Index, hierarchy: Hierarchy) -> None:
        self._labels = labels
        self._hierarchy = hierarchy

    @cached_property
    def items(self) -> list[str]:
        """A distinct name for each item: repeats become "Ann", "Ann #2"."""
        names = [str(label) for label in self._labels.tolist()]
        if isinstance(self._labels, pd.RangeIndex):
            return names
        names = [shorten(name, LONGEST_LABEL) or "(blank)" for name in names]
        taken, seen = set(names), Counter[str]()
        for row, name in enumerate(names):
            seen[name] += 1
            if seen[name] > 1:
                while f"{name} #{seen[name]}" in taken:
                    seen[name] += 1
                names[row] = f"{name} #{seen[name]}"
        return names

    @cached_property
    def _are_letters(self) -> bool:
        return all(len(name) == 1 and name.isalpha() for name in self.items)

    def __getitem__(self, node: int) -> str:
        size = int(self._hierarchy.sizes[node])
        if size == 1:
            return self.items[node]
        if size <= MOST_LETTERS:
            names = [self.items[row] for row in self._hierarchy.members(node)]
            if self._are_letters:
                return "".join(names)
            # Numbers joined by a plus sign would read as a sum.
            are_numbers = names[0][-1].isdigit() and names[-1][0].isdigit()
            joined = f"{{{','.join(names)}}}" if are_numbers else "+".join(names)
            if size <= 3 and len(joined) <= (LONGEST_NUMBERS if are_numbers else LONGEST_JOINED):
                return joined
        return f"{self.items[self._hierarchy.firsts[node]]} (+{size - 1:,})"
