"""Proximities in, merges out."""

from dendrostep.engine.between import Groups, Pieces, between, extreme_pair
from dendrostep.engine.choose import branch, link
from dendrostep.engine.diana import Move, splinter_moves
from dendrostep.engine.groups import spans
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
from dendrostep.engine.ties import RELATIVE, Tolerance

__all__ = [
    "Custom",
    "Divisive",
    "Groups",
    "LINKAGES",
    "Linkage",
    "MAIN_NAMES",
    "Merges",
    "Method",
    "MethodLike",
    "Move",
    "NAMES",
    "Pieces",
    "RELATIVE",
    "Tolerance",
    "between",
    "branch",
    "extreme_pair",
    "link",
    "method_name",
    "method_phrase",
    "resolve",
    "spans",
    "splinter_moves",
    "standard_name",
    "suits",
    "ward_factor",
]
