"""The one short name that a cluster goes by in panels, matrices and explanations."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from itertools import count
from os.path import commonprefix

import pandas as pd

from dendrostep.arrays import Ints
from dendrostep.tree.hierarchy import Hierarchy
from dendrostep.wording import counted

LONGEST_LABEL = 18
LONGEST_JOINED, LONGEST_NUMBERS, MOST_LETTERS = 12, 9, 7
"""The longest names of the forms Book+Tablet, {1,2,3} and ABC."""
SHARED_PREFIX = 10
"""Names that begin with so many letters in common are told apart by what comes later."""
MOST_SPELLED_OUT = 3
"""A group of up to this many items is introduced by their names."""
GROUP_WORDS = ("Group", "Branch", "Node", "Family")
CUT_WORDS = ("Cluster", "Part", "Set")
WHOLE = "The whole set"


def shorten(text: str, longest: int) -> str:
    """One line of at most `longest` characters. Labels often differ only at the end, so keep it."""
    text = " ".join(text.split())
    last_word = len(text.rpartition(" ")[2])
    tail = last_word if longest // 3 < last_word <= longest // 2 else longest // 3
    digits = len(text) - len(text.rstrip("0123456789"))
    tail = max(tail, digits) if digits < longest else tail  # part of a number is another number
    return text if len(text) <= longest else f"{text[: longest - tail - 1]}…{text[-tail:]}"


def shorten_apart(texts: Sequence[str], longest: int) -> list[str]:
    """Shorten each text to `longest` characters, so that texts which differed still do.

    >>> shorten_apart(["Sample 12 of the north field", "Sample 13 of the north field", "Bo"], 12)
    ['Sample 12 o…', 'Sample 13 o…', 'Bo']
    >>> shorten_apart(["Louisiana", "North Dakota", "North Carolina", "Mercedes 240D"], 8)
    ['Louisia…', 'North D…', 'North C…', 'Mer…240D']
    """
    short = {text: _cut_short(text, longest) for text in texts}
    uses = Counter(name[:SHARED_PREFIX] for name in short.values())
    # Cut the end off, unless that leaves names alike or drops a final number.
    for text, name in short.items():
        if uses[name[:SHARED_PREFIX]] > 1 or re.search(r"\d\S*$", text):
            short[text] = shorten(text, longest)
    alike = defaultdict(list)
    for text, name in short.items():
        alike[name].append(text)
    taken = set(alike)
    for group in (group for group in alike.values() if len(group) > 1):
        for text, name in zip(group, _keep_differences(group, longest), strict=True):
            numbered = (f"{name[: longest - len(str(i)) - 1]}#{i}" for i in count(len(taken)))
            short[text] = name if name not in taken else next(n for n in numbered if n not in taken)
            taken.add(short[text])
    return [short[text] for text in texts]


def _keep_differences(texts: list[str], longest: int) -> list[str]:
    """Keep the start of each text, and the place where it parts from the one most like it."""
    lines = [" ".join(text.split()) for text in texts]
    ordered = sorted(lines)
    shared = Counter[str]()
    for one, other in zip(ordered, ordered[1:], strict=False):
        length = len(commonprefix([one, other]))
        shared[one], shared[other] = max(shared[one], length), length
    head = longest // 3
    room = longest - head - 2
    names = []
    for line in lines:
        word_start = line.rfind(" ", 0, shared[line]) + 1
        start = word_start if shared[line] - word_start < room else shared[line] - room // 2
        opening = line[:start] if start <= head + 1 else f"{line[:head]}…"
        names.append(_cut_short(opening + line[start:], longest))
    return names


def _cut_short(text: str, longest: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else f"{line[: longest - 1].rstrip(' …')}…"


class Names:
    """Letters run together (ABC), and short words are joined (Book+Tablet). The rest are numbered.

    "Group 12" is the cluster that merge 12 made. Top down, "Group 3a" and "Group 3b" are the parts
    of split 3. So a name never depends on a later step, and cannot give it away.
    """

    def __init__(self, labels: pd.Index, hierarchy: Hierarchy, top_down: bool = False) -> None:
        self._labels, self._hierarchy, self._top_down = labels, hierarchy, top_down
        self._cut: dict[int, int] = {}

    def under_cut(self, nodes: Ints) -> "Names":
        """The same names, except that `nodes` are "Cluster 0", "Cluster 1" and so on."""
        _ = self.items, self.group_word, self._cut_word, self._are_letters  # shared by all copies
        names = copy(self)
        names._cut = {node: number for number, node in enumerate(nodes.tolist())}
        return names

    @cached_property
    def items(self) -> list[str]:
        """A distinct name for each item: repeats become "Ann", "Ann #2"."""
        names = [str(label) for label in self._labels.tolist()]
        if isinstance(self._labels, pd.RangeIndex):
            return names
        lines = [" ".join(name.split()) or "(blank)" for name in names]
        names = shorten_apart(lines, LONGEST_LABEL)
        taken, seen = set(names), Counter[str]()
        for row, name in enumerate(names):
            seen[name] += 1
            if seen[name] > 1:
                while f"{name} #{seen[name]}" in taken:
                    seen[name] += 1
                names[row] = f"{name} #{seen[name]}"
        return names

    @cached_property
    def group_word(self) -> str:
        return self._unused_word(GROUP_WORDS)

    @cached_property
    def _cut_word(self) -> str:
        return self._unused_word(CUT_WORDS)

    def _unused_word(self, words: Sequence[str]) -> str:
        """The first word that no item has in a name such as "Group 3" or "G3"."""
        labels = "" if self._labels.dtype.kind in "iuf" else "\n".join(self.items)
        for word in words:
            if not re.search(rf"^({word} ?|{word[0]})\d+[ab]?$", labels, re.MULTILINE | re.I):
                return word
        return f"#{words[0]}"

    @cached_property
    def _are_letters(self) -> bool:
        return all(len(name) == 1 and name.isalpha() for name in self.items)

    def listed(self, rows: Sequence[int]) -> str | None:
        """A name that lists these items, which are in ascending order. None if it is too long."""
        if len(rows) > MOST_LETTERS:
            return None
        names = [self.items[row] for row in rows]
        if len(names) == 1 or self._are_letters:
            return "".join(names)
        # Numbers joined by a plus sign would read as a sum.
        are_numbers = names[0][-1].isdigit() and names[-1][0].isdigit()
        joined = f"{{{','.join(names)}}}" if are_numbers else "+".join(names)
        longest = LONGEST_NUMBERS if are_numbers else LONGEST_JOINED
        if len(names) > 3 or len(joined) > longest:
            return None
        # Without a space, {4,167} would read as one number.
        return re.sub(r",(?=\d{3}\b)", ", ", joined) if are_numbers else joined

    def _name_from_members(self, node: int) -> str | None:
        hierarchy = self._hierarchy
        if node < hierarchy.n:
            return self.items[node]
        is_small = hierarchy.sizes[node] <= MOST_LETTERS
        return self.listed(hierarchy.members(node).tolist()) if is_small else None

    def _word_and_number(self, node: int) -> tuple[str, str]:
        """For example ("Group", "12"). A name without a number is all in the second part."""
        hierarchy = self._hierarchy
        if node in self._cut:
            return self._cut_word, str(self._cut[node])
        if listed := self._name_from_members(node):
            return "", listed
        if not self._top_down:
            return self.group_word, str(node - hierarchy.n + 1)
        if node == hierarchy.root:
            return "", WHOLE
        parent = int(hierarchy.parents[node])
        side = "ab"[hierarchy.parts(parent).index(node)]
        return self.group_word, f"{hierarchy.root + 1 - parent}{side}"

    def __getitem__(self, node: int) -> str:
        return " ".join(filter(None, self._word_and_number(node)))

    def short(self, node: int) -> str:
        """For a narrow column: "G12"."""
        word, rest = self._word_and_number(node)
        return word[:1] + rest

    def note(self, node: int) -> str:
        """What the name leaves unsaid: "7 items", or under a cut a small cluster's members."""
        if listed := self._name_from_members(node):
            return listed if node in self._cut else ""
        return counted(int(self._hierarchy.sizes[node]), "item")

    def sized(self, node: int) -> str:
        """For the first mention in a sentence: "Group 12 (7 items)", or "Group 1 (Ann, Robert)"."""
        note = self.note(node)
        if note and self._hierarchy.sizes[node] <= MOST_SPELLED_OUT:
            members = ", ".join(self.items[row] for row in self._hierarchy.members(node).tolist())
            note = self._name_from_members(node) or members
        return f"{self[node]} ({note})" if note else self[node]

    def both(self, one: int, other: int, sized: bool = False) -> str:
        """Two clusters in a sentence. "Group 12 and 40" would read as two groups."""
        first, second = (self.sized(node) if sized else self[node] for node in (one, other))
        is_item = other < self._hierarchy.n and second[0].isdigit()
        is_bare = is_item and self._word_and_number(one)[0]
        return f"{first} and {'item ' if is_bare else ''}{second}"
