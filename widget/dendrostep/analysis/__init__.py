"""Judging and using a tree: the choice of k, the evidence for it, profiles and new rows.

A function named `sampled_...` works from as many items as it is told, and does not warn of it.
"""

from dendrostep.analysis.assigning import assign
from dendrostep.analysis.choice import suggest_k
from dendrostep.analysis.comparing import (
    about_agreement,
    adjusted_rand_index,
    agreement,
    cluster_each,
    first_disagreement,
    methods_left_out,
)
from dendrostep.analysis.evidence import Evidence, evidence_for
from dendrostep.analysis.gap import gap_statistic
from dendrostep.analysis.profiles import Trait, column_title, describe, profile
from dendrostep.analysis.quality import (
    coefficient,
    cophenetic,
    cophenetic_correlation,
    item_silhouettes,
    sampled_cophenetic_correlation,
    sampled_item_silhouettes,
    silhouettes,
    spread_places,
)
from dendrostep.analysis.recommendation import Recommendation, needs_scaling, recommend
from dendrostep.analysis.resampling import stability

__all__ = [
    "Evidence",
    "Recommendation",
    "Trait",
    "about_agreement",
    "adjusted_rand_index",
    "agreement",
    "assign",
    "cluster_each",
    "coefficient",
    "column_title",
    "cophenetic",
    "cophenetic_correlation",
    "describe",
    "evidence_for",
    "first_disagreement",
    "gap_statistic",
    "item_silhouettes",
    "methods_left_out",
    "needs_scaling",
    "profile",
    "recommend",
    "sampled_cophenetic_correlation",
    "sampled_item_silhouettes",
    "silhouettes",
    "spread_places",
    "stability",
    "suggest_k",
]
