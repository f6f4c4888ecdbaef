"""Clusters as people write them: "A", ["A", "B"], "AB", "A+B", "{A, B}" or "Group 3"."""

import re
from collections import Counter
from collections.abc import Iterable
from numbers import Real
from typing import Any

from dendrostep.errors import InputError
from dendrostep.grading.rules.replay import Group, Pair, group_of, in_order
from dendrostep.tree import Tree
from dendrostep.wording import quoted

BETWEEN_ITEMS = re.compile(r"""(?:[-–\s,;+&/∪{}()\[\]'"‘’“”]|\band\b)""")


class ClusterNotation:
    """Reads and writes clusters of one tree's items."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._items = tree.names.items
        self.steps = len(tree.heights)
        labels = [str(label).strip() for label in tree.data.labels]
        # Of repeated labels, the bare one means the first. The others are "Ann #2" and so on.
        exact = {name: row for row, name in enumerate(self._items)}
        exact |= {label: row for row, label in reversed(list(enumerate(labels))) if label}
        folded = Counter(name.lower() for name in exact)
        self._rows = {name.lower(): exact[name] for name in exact if folded[name.lower()] == 1}
        self._rows |= {name.replace(" ", "_"): row for name, row in exact.items()}  # as in Newick
        self._rows |= exact
        names = sorted(exact, key=len, reverse=True)
        # "12" is 1 and 2 only where no label has two digits.
        ending = "" if len(names[0]) == 1 else r"(?!(?<=\d)\d)"
        self._item = re.compile(f"(?:{'|'.join(map(re.escape, names))}){ending}", re.IGNORECASE)
        self._has_digits = any(letter.isdigit() for name in names for letter in name)
        self._numbered: dict[str, Group] = {}
        for node in range(len(labels), tree.hierarchy.root):
            if tree.names.note(node):
                self.learn(group_of(tree, node), tree.names[node].split()[-1])

    def learn(self, cluster: Group, number: object) -> None:
        """Let this cluster go by a name such as "Group 3" or "G3"."""
        word = self.tree.names.group_word.lower()
        self._numbered[f"{word}{number}"] = self._numbered[f"{word[0]}{number}"] = cluster

    def write(self, cluster: Group) -> str:
        names = [self._items[row] for row in sorted(cluster)]
        if len(names) == 1 or all(len(name) == 1 and name.isalpha() for name in self._items):
            return "".join(names)
        more = f" and {len(names) - 6} more" if len(names) > 8 else ""
        return "{" + ", ".join(names[:6] if more else names) + more + "}"

    def both(self, pair: Pair) -> str:
        return " and ".join(map(self.write, in_order(*pair)))

    def read(self, written: Any) -> Group:
        rows = self._find(written)
        if not rows:
            raise InputError("one of the two clusters is empty.")
        row, times = Counter(rows).most_common(1)[0]
        if times > 1:
            raise self._error(written, f"names {self._items[row]} twice")
        return frozenset(rows)

    def item(self, label: str) -> int | None:
        """The row of one item, in any case that leaves no doubt."""
        return self._rows.get(label, self._rows.get(label.lower()))

    def has_names_with_digits(self, text: str) -> bool:
        """Whether a digit in this text may belong to a name, and not to a height."""
        word = re.escape(self.tree.names.group_word)
        numbered = re.search(rf"\b(?:{word} ?|{word[0]})\d", text, re.IGNORECASE)
        return self._has_digits or bool(numbered)

    def is_mentioned(self, line: str) -> bool:
        """Whether some word of the line is an item, or several run together, in their own case."""
        names = "|".join(map(re.escape, self._items))
        words = re.sub(r"\bI (?=[a-z])|\d{5,}", "", line[:1000])
        return bool(re.search(rf"(?<!\w)(?:{names}){{1,12}}(?!\w)", words))

    def _error(self, written: Any, fault: str) -> InputError:
        items = ", ".join(self._items[:12]) + ("…" if len(self._items) > 12 else ".")
        return InputError(f"{quoted(written)} {fault}. The items are {items}")

    def _find(self, written: Any) -> list[int]:
        text = str(written).strip()
        if (row := self.item(text)) is not None:
            return [row]
        if isinstance(written, Real) and text.endswith(".0"):
            text = text[:-2]  # a table with float heights makes floats of numbered labels too
        elif isinstance(written, Iterable) and not isinstance(written, str | bytes):
            return [row for part in written for row in self._find(part)]
        if numbered := self._numbered.get(text.lower().replace(" ", "")):
            return sorted(numbered)
        return self._spell_out(text)

    def _spell_out(self, text: str) -> list[int]:
        rows, at = [], 0
        while at < len(text):
            item, gap = self._item.match(text, at), BETWEEN_ITEMS.match(text, at)
            row = self.item(item[0]) if item else None
            if item and row is not None and not (gap and gap.end() > item.end()):
                rows.append(row)
                at = item.end()
            elif gap:
                at = gap.end()
            else:
                raise self._error(text, "is not an item or a list of items")
        return rows
