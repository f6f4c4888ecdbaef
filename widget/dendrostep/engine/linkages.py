"""The linkages, as Lance-Williams formulas: how far a new union is from every other cluster."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from dendrostep.arrays import Floats

# Clusters a and b merge, and c is any other. The arguments are the three dissimilarities
# (ac, bc, ab), then the three sizes (a, b, c). Where ac and bc are rows, the first becomes the
# union's in place and the second is used up: each pass that is saved shows in the total time.
# Sizes become floats before they are multiplied, as a browser's integers have 32 bits.
Formula = Callable[[Any, Any, Any, Any, Any, Any], Any]
SizeFactor = Callable[[Any, Any], Any]


def _single(ac: Any, bc: Any, ab: Any, a: Any, b: Any, c: Any) -> Any:
    return np.minimum(ac, bc, out=ac if isinstance(ac, np.ndarray) else None)


def _complete(ac: Any, bc: Any, ab: Any, a: Any, b: Any, c: Any) -> Any:
    return np.maximum(ac, bc, out=ac if isinstance(ac, np.ndarray) else None)


def _average(ac: Any, bc: Any, ab: Any, a: Any, b: Any, c: Any) -> Any:
    """(a ac + b bc) / (a + b)"""
    ac = _weighted_sum(ac, a, bc, b)
    ac /= a + b
    return ac


def _weighted(ac: Any, bc: Any, ab: Any, a: Any, b: Any, c: Any) -> Any:
    return _average(ac, bc, ab, 1, 1, c)


def _centroid(ac: Any, bc: Any, ab: Any, a: Any, b: Any, c: Any) -> Any:
    """(a ac + b bc) / (a + b) - a b ab / (a + b)²"""
    ac = _average(ac, bc, ab, a, b, c)
    ac -= 1.0 * a * b * ab / (1.0 * a + b) ** 2
    return ac


def _median(ac: Any, bc: Any, ab: Any, a: Any, b: Any, c: Any) -> Any:
    return _centroid(ac, bc, ab, 1, 1, c)


def _ward(ac: Any, bc: Any, ab: Any, a: Any, b: Any, c: Any) -> Any:
    """((a + c) ac + (b + c) bc - c ab) / (a + b + c)"""
    times_c = ac + bc
    times_c -= ab
    times_c *= c
    ac = _weighted_sum(ac, a, bc, b)
    ac += times_c
    ac /= c + (a + b)
    return ac


def _weighted_sum(ac: Any, a: Any, bc: Any, b: Any) -> Any:
    if a != 1:
        ac *= a
    if b != 1:
        bc *= b
    ac += bc
    return ac


def union_centre(one: Any, other: Any, share: Any) -> Any:
    """From the centres of its two sides, and the other's share. For arrays, or one coordinate."""
    return one + share * (other - one)


def ward_factor(a: Any, b: Any) -> Any:
    """Ward's squared height over the squared distance between centroids, for these sizes."""
    return 2.0 * a * b / (a + b)


@dataclass(frozen=True)
class Linkage:
    name: str
    formula: Formula
    looks_at: Literal["nearest", "farthest", "all pairs", "centres"]
    """What the proximity of two clusters is, in terms of their members."""
    equal_halves: bool = False
    """Whether the two sides of a merge count equally, whatever their sizes."""
    can_invert: bool = False
    """Whether a merge can be lower than the one before it."""
    size_factor: SizeFactor | None = None
    """What multiplies the squared distance between centres."""

    @property
    def squared(self) -> bool:
        """Whether an update takes and returns squared distances."""
        return self.looks_at == "centres"

    def update(self, ac: Any, bc: Any, ab: Any, a: Any, b: Any, c: Any) -> Floats:
        """The formula on numbers or rows, which stay as they are."""
        return self.formula(ac * 1.0, bc * 1.0, ab, a, b, c)

    def merged(self, ac: Any, bc: Any, ab: Any, a: Any, b: Any, c: Any) -> Floats:
        """`update`, on distances that are not squared."""
        if self.squared:
            return np.sqrt(np.maximum(self.update(ac * ac, bc * bc, ab * ab, a, b, c), 0.0))
        return self.update(ac, bc, ab, a, b, c)

    def share(self, size: Any, other: Any) -> Any:
        """How much a side of this size counts in its union with the other."""
        return 0.5 if self.equal_halves else size / (size + other)


LINKAGES = {
    linkage.name: linkage
    for linkage in [
        Linkage("single", _single, "nearest"),
        Linkage("complete", _complete, "farthest"),
        Linkage("average", _average, "all pairs"),
        Linkage("weighted", _weighted, "all pairs", equal_halves=True),
        Linkage("centroid", _centroid, "centres", can_invert=True),
        Linkage("median", _median, "centres", equal_halves=True, can_invert=True),
        Linkage("ward", _ward, "centres", size_factor=ward_factor),
    ]
}
