"""A worksheet's page: each question of each problem, and the reply to every answer.

A click leads to an outcome: the next `view`, the `reply`, and the `entry` and any `slip` that it
makes. A row's cells can be typed in any order, so one view holds all the `cells` of a row, each
with a slip, or none, for each range of typed values.
"""

from collections import deque
from collections.abc import Callable
from copy import copy
from functools import partial
from itertools import permutations
from typing import Any

from dendrostep.engine import method_phrase
from dendrostep.errors import InputError
from dendrostep.grading import cell_boundaries, diagnose_cell, read_number
from dendrostep.grading.answers.sentences import HEIGHT
from dendrostep.html import resource
from dendrostep.problems.worksheet.keeping import fingerprint
from dendrostep.problems.worksheet.practice import ELSEWHERE, LEFT_OFF, Practice
from dendrostep.problems.worksheet.summary import title_of
from dendrostep.problems.worksheet.work import MergeWork, Reply, Work, work_on
from dendrostep.scene.scene import Scene
from dendrostep.scene.sizes import Arrangement
from dendrostep.scene.step_view import StepView
from dendrostep.tree import Tree, cluster
from dendrostep.ui.pages.recording import Recording, clickable, gesture, panels_html, ranges
from dendrostep.ui.worksheet import bars
from dendrostep.ui.worksheet.view import scene_of_work, view_of, worksheet_arrangement

MOST_FURTHER, FEWEST_FURTHER = 10, 2
ROOM = 700
"""Once a page has this many views, it takes no more problems."""
TIE_ROOM = 4
"""Ties may add views until a problem has this many times its own, or `ROOM`."""
TIE_LEFT_OUT = "That ties, so it is right too. This page can only go on from another of the ties."
NOT_KEPT = "This browser does not keep your work, so it lasts until you leave the page."


class Questions:
    def __init__(self, arrangement: Arrangement) -> None:
        self.recording, self._arrangement = Recording(), arrangement
        self._views: dict[object, int] = {}
        self._ties: deque[tuple[Work, dict[str, Any]]] = deque()

    def add_problem(self, tree: Tree) -> int:
        """Its first view. Every tie that is followed is followed to the end."""
        self._views, first = {}, len(self.recording.views)
        toolbar = bars.toolbar_html(work_on(tree), has_way_back=first > 0)
        self._problem = self.recording.add(self.recording.parts(toolbar=toolbar))
        start = self._view(work_on(tree))
        room = max(TIE_ROOM * len(self._views), ROOM)
        while self._ties:
            work, outcome = self._ties.popleft()
            if len(self._views) < room or _key(work) in self._views:
                outcome["view"] = self._view(work)
            else:
                outcome.clear()
        return start

    def _view(self, work: Work) -> int:
        if (key := _key(work)) in self._views:
            return self._views[key]
        work = _fork(work)
        parent = self._view(_fork(work, selected=())) if work.selected else self._problem
        if key in self._views:  # by way of the parent's clicks
            return self._views[key]
        view: dict[str, Any] = {"parent": parent}
        self._views[key] = self.recording.add(view)
        drawn = self._drawn(work)
        rows, targets = clickable(*drawn)
        view |= self.recording.parts(**panels_html(*drawn), footer=bars.footer_html(work))
        if not work.selected:
            asking = bars.footer_html(work, asks_to_clear=True)
            view |= self.recording.parts(asking=asking, switch=bars.panel_switch_html(work))
            view |= {**targets, "question": self._views[key], "task": str(work.task)}
            view["hints"] = None if work.is_finished else bars.hint_lines(work)
        if isinstance(work, MergeWork) and work.blanks:
            self._type_row(work, view)
        elif not work.is_finished:
            points = {target[0][0] for some in targets.values() for target in some}
            self._click(work, view, rows, points)
        return self._views[key]

    def _drawn(self, work: Work) -> tuple[StepView, Scene]:
        shown = view_of(work, self._arrangement)
        return shown, scene_of_work(work, shown)

    def _click(self, work: Work, view: dict[str, Any], rows: list[int], points: set[int]) -> None:
        """With a selection, only one more name does something else than without it."""
        names = sorted({*rows, *points}) if len(work.selected) < 2 else []
        clicks: list[tuple[int, ...]] = [(node,) for node in names]
        if not work.selected:
            clicks += [(), *permutations(rows, 2)]
        tried: dict[str, Callable[[Work], None]] = {
            gesture("pick", *nodes): partial(type(work).point_at, nodes=nodes) for nodes in clicks
        }
        if getattr(work, "splinter", None):
            tried["stop"] = lambda after: after.enter("move", None)
        for name, act in tried.items():
            try:
                act(after := _fork(work, reply=None))
            except InputError as error:
                after = _fork(work, reply=Reply(error.message))
            if after.reply is None:  # the click did nothing
                continue
            outcome = view[name] = {"reply": after.reply}
            if after.entries:
                outcome |= {"entry": after.entries[0], "slip": _slip(work, *after.slips)}
            if after.tree is work.tree:
                outcome["view"] = self._view(after)
            else:
                self._ties.append((after, outcome))

    def _type_row(self, work: MergeWork, view: dict[str, Any]) -> None:
        state, done, cells = work.tree.state(work.step.number + 1), _fork(work), []
        assert state.last_node is not None
        for column in work.blanks:
            row, hints = int(work.tree.hierarchy.firsts[column]), bars.hint_lines(done)
            done.enter("cell", row, repr(float(state.proximity(state.last_node, column))))
            edges = cell_boundaries(state, column)
            edges += [edges[0] - 1, 2 * abs(edges[-1]) + 1]
            found = ranges(edges, partial(diagnose_cell, state, column))
            slips = [[start, _slip(work, diagnosis)] for start, diagnosis in found]
            cells.append(
                {"column": column, "row": row, "hints": hints, "reply": done.reply, "slips": slips}
            )
        # With its one blank in no column, the row is drawn with every answer in it.
        filled = _fork(work, blanks={state.last_node: ""})
        view |= self.recording.parts(filled=panels_html(*self._drawn(filled))["matrix"])
        view |= {"cells": cells, "pair": work.step.pair_nodes, "done": self._view(done)}


def _key(work: Work) -> object:
    splinter = tuple(getattr(work, "splinter", None) or ())
    tree = work.tree.merges.children.tobytes()
    return tree, work.step.number, work.links_known, splinter, frozenset(work.selected)


def _fork(work: Work, **changes: Any) -> Any:
    """The same question, with no record of how it was reached."""
    fork = work_on(work.tree)
    for name in vars(fork).keys() & {"step", "selected", "blanks", "cell", "splinter"}:
        setattr(fork, name, getattr(work, name) if name == "step" else copy(getattr(work, name)))
    vars(fork).update(changes)
    return fork


def _slip(work: Work, found: Any = None) -> list[Any] | None:
    """Its step, its title in the summary and its message, from a `Slip` or a `Diagnosis`."""
    return found and [work.step.number + 1, title_of(found[-2]), found[-1]]


def _not_a_number() -> str:
    try:
        return str(read_number("…"))
    except InputError as error:
        return str(error)


def worksheet_page(practice: Practice) -> bytes:
    """The same problem gives the same stock and the same key, so work outlives republishing."""
    method, tree = practice.method, cluster(practice.work.tree.data, practice.method)
    key = fingerprint(tree.data, method, practice.name)
    arrangement = worksheet_arrangement(tree, None)
    questions = Questions(arrangement)
    recording, start = questions.recording, questions.add_problem(tree)
    problems = {key: start}
    for number in range(MOST_FURTHER):
        if number < FEWEST_FURTHER or len(recording.views) < ROOM:
            further = practice.drawn_like(tree.data, seed=f"{key}/{number}")
            problems[fingerprint(further.data, method, None)] = questions.add_problem(further)
    return recording.page(
        f"Worksheet: {method_phrase(method)}",
        start,
        arrangement.panels,
        kind="dendrostep-worksheet",
        css=resource("dendrostep.ui.worksheet", "style.css"),
        scripts=["worksheet.js"],
        problems=[*problems.items()],
        number=HEIGHT.pattern.replace("(?P<", "(?<"),
        words={
            "hintButtons": bars.HINT_BUTTONS,
            "notANumber": _not_a_number(),
            "leftOff": LEFT_OFF,
            "elsewhere": ELSEWHERE,
            "tie": TIE_LEFT_OUT,
            "notKept": NOT_KEPT,
        },
    )
