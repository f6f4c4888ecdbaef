"""The words under the panels."""

from typing import NamedTuple

from dendrostep.scene.matrix import opened_merge
from dendrostep.scene.step_view import StepView
from dendrostep.tree import Update, question
from dendrostep.tree import explanation as explain
from dendrostep.wording import counted, number


class Narration(NamedTuple):
    status: str
    before: str
    """What just happened."""
    now: str
    """What happens next and why, or the answer to a click."""


def narrate(view: StepView) -> Narration:
    step = view.step
    status = f"Step {step.number} of {view.hierarchy.n - 1} · {counted(step.k, 'cluster')}"
    before = explain.what_happened(step)
    if view.focus.edit and view.focus.is_live:
        before = "Drag a point to move it. Click empty space to add one, or a point to select it."
    if view.tree_view.is_truncated:
        things = "splits" if view.tree.is_divisive else "merges"
        before += f" Only the top {len(view.tree_view.steps) - 1} {things} are shown."
    return Narration(status, before, " ".join(filter(None, [view.focus.message, _now(view)])))


def _now(view: StepView) -> str:
    step, focus, is_divisive = view.step, view.focus, view.tree.is_divisive

    def hint(words: str) -> str:
        return f" {words}" if focus.is_live else ""

    if view.is_question:
        if focus.message and focus.selected:
            return "Try again."
        if len(focus.selected) == 1:
            return f"{step.names[focus.selected[0]]} and which other?" + hint("Click it.")
        how = "Click it." if is_divisive else "Click their cell, or one cluster and then the other."
        return question(step) + hint(how)
    if focus.selected:
        is_first = len(focus.chosen) == 1 and focus.chosen[0] < view.hierarchy.n
        another = hint("Click another item to see where they meet.") * (is_first and not focus.edit)
        return _about_selection(view) + another
    if focus.cut:
        return _about_cut(view) + hint("Drag the line to move it.")
    if view.moves:
        return explain.about_move(step, view.moves[-1])
    if update := opened_merge(view):
        return _about_update(view, update)
    if view.is_last and step.next_node is not None:
        return "The splits go on until every item stands alone."
    words = [explain.what_is_next(step)]
    if len(view.ties):
        how = f"Click a dotted {'cluster' if is_divisive else 'cell'} to choose it."
        words.append(explain.about_ties(step) + hint(how))
    if is_divisive and view.pair:
        words.append(explain.about_split_ties(step))
    return " ".join(filter(None, words))


def _about_selection(view: StepView) -> str:
    step, selected, chosen = view.step, view.focus.selected, view.focus.chosen
    meeting = explain.about_meeting(step, *chosen) if len(chosen) == 2 else ""
    if len(selected) == 1:
        return meeting or explain.about_cluster(step, selected[0])
    is_rival = view.pair and not view.tree.is_divisive and set(selected) != set(view.pair)
    tie = "This pair ties for next." if is_rival and step.is_tied(*selected) else ""
    return " ".join(filter(None, [explain.about_cell(step, *selected), tie, meeting]))


def _about_update(view: StepView, update: Update) -> str:
    """First the pair is found and merged. Then each new cell is worked out."""
    step, done = view.step, update.cells[: view.focus.moves - 1]
    if done:
        return f"Update: {done[-1].sentence}. {update.rule}"
    both, merged = step.names.both(update.a, update.b), step.names[update.merged]
    found = f"Find: {both} come next, at {step.text(step.height_of(update.merged))}."
    rest = f"Update: {update.formula}." if update.cells else "No other cluster is left to update."
    return f"{found} Merge: their two rows become one, {merged}. {rest}"


def _about_cut(view: StepView) -> str:
    height, k, tree_view = view.focus.cut_height, view.step.k, view.tree_view
    clusters = counted(k, "cluster")
    if not view.step.has_cut_line:
        return f"No horizontal line leaves these {clusters}, {explain.why_no_line(view.step)}."
    where = "This cut" if height is None else f"A cut at {number(height, 9)}"
    if view.hierarchy.n <= 2:
        return f"{where} leaves {clusters}."
    suggested, gap = tree_view.suggested_k, tree_view.longest_gap_k
    if view.tree.recommendation.doubtful:
        advice = "There may be no real clusters here"
    elif suggested == gap:
        advice = "It lies in the longest gap" if k == gap else f"The longest gap suggests {gap:,}"
    else:
        advice = f"The suggested number is {suggested:,}, though the longest gap leaves {gap:,}"
    return f"{where} leaves {clusters}. {advice}."
