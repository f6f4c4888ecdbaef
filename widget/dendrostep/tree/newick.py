"""A tree in the Newick format, which phylogenetics programs read."""

import re
from collections.abc import Hashable, Sequence

from dendrostep.arrays import Floats
from dendrostep.progress import advance, progress
from dendrostep.tree.hierarchy import Hierarchy


def _quoted(label: Hashable) -> str:
    """Quotes keep punctuation and underscores as they are. The format has no line breaks."""
    text = " ".join(str(label).splitlines())
    return text if re.fullmatch(r"[A-Za-z0-9.-]+", text) else "'" + text.replace("'", "''") + "'"


def to_newick(labels: Sequence[Hashable], hierarchy: Hierarchy, distances: Floats) -> str:
    """By the UPGMA convention: a node lies at half its height, so a path is as long as a height."""
    n, children = hierarchy.n, hierarchy.children.tolist()
    heights = [0.0] * n + (distances / 2).tolist()
    pieces: list[str] = []
    to_write: list[int | str] = [";", hierarchy.root]
    with progress("Writing Newick", n):
        while to_write:
            item = to_write.pop()
            if isinstance(item, str):
                pieces.append(item)
            elif item < n:
                pieces.append(_quoted(labels[item]))
                advance()
            else:
                left, right = children[item - n]
                to_left, to_right = heights[item] - heights[left], heights[item] - heights[right]
                to_write += [f":{to_right:.15g})", right, f":{to_left:.15g},", left, "("]
    return "".join(pieces)
