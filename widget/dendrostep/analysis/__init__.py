"""Judging and using a tree."""

from dendrostep.analysis.comparing import (
    about_agreement,
    about_least_alike,
    agreement,
    cluster_each,
    first_disagreement,
)

__all__ = [
    "about_agreement",
    "about_least_alike",
    "agreement",
    "cluster_each",
    "first_disagreement",
]
