"""Proximities in, merges out.

Start with `linkages.py` (the Lance-Williams formulas), `textbook.py` (the plain loop) and
`choose.py` (which algorithm does which job). The rest of the package uses only the names below.
"""

from dendrostep.arrays import strips
from dendrostep.engine.between import Pieces, between
from dendrostep.engine.choose import link, why_unfit
from dendrostep.engine.diana import (
    ChosenSplits,
    Move,
    Splinter,
    divide,
    splinter_groups,
    splinter_moves,
)
from dendrostep.engine.groups import Groups, spans
from dendrostep.engine.jobs import branch
from dendrostep.engine.linkages import LINKAGES, Linkage, ward_factor
from dendrostep.engine.merges import Merges
from dendrostep.engine.methods import (
    MAIN_NAMES,
    NAMES,
    Custom,
    Divisive,
    Method,
    MethodLike,
    method_name,
    method_phrase,
    resolve,
    standard_name,
    suits,
)
from dendrostep.engine.search import extreme_pair
from dendrostep.engine.ties import RELATIVE, Tolerance

__all__ = [
    "LINKAGES",
    "MAIN_NAMES",
    "NAMES",
    "RELATIVE",
    "ChosenSplits",
    "Custom",
    "Divisive",
    "Groups",
    "Linkage",
    "Merges",
    "Method",
    "MethodLike",
    "Move",
    "Pieces",
    "Splinter",
    "Tolerance",
    "between",
    "branch",
    "divide",
    "extreme_pair",
    "link",
    "method_name",
    "method_phrase",
    "resolve",
    "spans",
    "splinter_groups",
    "splinter_moves",
    "standard_name",
    "strips",
    "suits",
    "ward_factor",
    "why_unfit",
]
