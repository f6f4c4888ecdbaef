"""Proximities in, merges out.

Start with `linkages.py` (the Lance-Williams formulas), `textbook.py` (the plain loop) and
`choose.py` (which algorithm does which job). The rest of the package uses only the names below.

A sort that can meet ties is stable, as NumPy's default orders them differently on each processor.
"""

from dendrostep.engine.between import Pieces, between
from dendrostep.engine.choose import link, why_unfit
from dendrostep.engine.diana import Move, divide, splinter_groups, splinter_moves
from dendrostep.engine.groups import Groups, spans
from dendrostep.engine.jobs import branch
from dendrostep.engine.linkages import LINKAGES, Linkage, ward_factor
from dendrostep.engine.merges import Merges, Splinter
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
