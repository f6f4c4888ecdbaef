"""The words under the panels."""

from typing import NamedTuple

from dendrostep.scene.moment import Moment
from dendrostep.tree import explanation as explain
from dendrostep.tree import question
from dendrostep.wording import counted, number


class Narration(NamedTuple):
    status: str
    before: str
    """What just happened."""
    now: str
    """What happens next and why, or the answer to a click."""


def narrate(moment: Moment) -> Narration:
    step = moment.step
    status = f"Step {step.number} of {moment.hierarchy.n - 1} · {counted(step.k, 'cluster')}"
    before = explain.what_happened(step)
    if moment.focus.edit and moment.focus.is_live:
        before = "Drag a point to move it. Click empty space to add one, or a point to select it."
    if moment.stage.is_truncated:
        things = "splits" if moment.tree.is_divisive else "merges"
        before += f" Only the top {len(moment.stage.steps) - 1} {things} are shown."
    return Narration(status, before, " ".join(filter(None, [moment.focus.message, _now(moment)])))


def _now(moment: Moment) -> str:
    step, focus, is_divisive = moment.step, moment.focus, moment.tree.is_divisive

    def hint(words: str) -> str:
        return f" {words}" if focus.is_live else ""

    if focus.predict and not moment.is_last:
        if focus.message and focus.selected:
            return "Try again."
        if len(focus.selected) == 1:
            return f"{moment.tree.names[focus.selected[0]]} and which other?" + hint("Click it.")
        how = "Click it." if is_divisive else "Click their cell, or one cluster and then the other."
        return question(step) + hint(how)
    if len(focus.selected) == 2:
        is_tie = any(set(focus.selected) == set(tie) for tie in moment.ties.tolist())
        tie = " This pair ties for next." * (is_tie and not is_divisive)
        return explain.about_cell(step, *focus.selected) + tie
    if focus.selected:
        return explain.about_cluster(step, focus.selected[0])
    if focus.cut:
        return _about_cut(moment) + hint("Drag the line to move it.")
    if moment.moves:
        return explain.about_move(step, moment.moves[-1])
    if moment.is_last and step.next_node is not None:
        return "The splits go on until every item stands alone."
    if len(moment.ties) == 0:
        return explain.what_is_next(step)
    how = f"Click a dotted {'cluster' if is_divisive else 'cell'} to choose it."
    return f"{explain.what_is_next(step)} {explain.about_ties(step)}" + hint(how)


def _about_cut(moment: Moment) -> str:
    height, k, suggested = moment.focus.cut_height, moment.step.k, moment.stage.suggested_k
    clusters = counted(k, "cluster")
    if not moment.step.has_cut_line:
        return f"No horizontal line leaves these {clusters}, {explain.why_no_line(moment.step)}."
    where = "This cut" if height is None else f"A cut at {number(height, 9)}"
    if moment.hierarchy.n <= 2:
        return f"{where} leaves {clusters}."
    advice = "It lies in the longest gap"
    if k != suggested:
        advice = f"The longest gap suggests {suggested:,}"
    return f"{where} leaves {clusters}. {advice}."
