"""Judging and using a tree: the choice of k, the evidence for it, profiles and new rows.

A measure that is given a sample's size works from that many items, and does not warn of it.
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
    cophenetic,
    cophenetic_correlation,
    item_silhouettes,
    silhouettes,
)
from dendrostep.analysis.recommendation import Recommendation, needs_scaling, recommend
from dendrostep.analysis.resampling import stability
