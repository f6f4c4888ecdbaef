"""A stepper's state, and what each gesture does to it. There are no widgets here."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.data import Data
from dendrostep.engine import Method, MethodLike, resolve
from dendrostep.errors import InputError
from dendrostep.scene.dendrogram.view import dendrogram_for
from dendrostep.scene.moment import Focus, Moment
from dendrostep.scene.stage import Stage
from dendrostep.tree import State, Tree, cluster, judge_founder, judge_pair
from dendrostep.ui import editing
from dendrostep.wording import number


class Session:
    def __init__(self, tree: Tree) -> None:
        self.stage = Stage(tree)
        self.number = self.stage.steps[0]
        self.focus = Focus(is_live=True)
        self._stages = {self.tree.rule: self.stage}
        self.before_edits: list[dict[Method, Stage]] = []
        """The trees before each edit, with the ties chosen in them, for undoing."""
        self._retired: set[Hashable] = set()

    @property
    def tree(self) -> Tree:
        return self.stage.tree

    @property
    def step(self) -> State:
        return self.stage.step(self.number)

    @property
    def moment(self) -> Moment:
        return Moment(self.stage, self.number, self.focus)

    @property
    def is_at_last_step(self) -> bool:
        return self.number == self.stage.steps[-1]

    def switch(self, mode: str, is_on: bool) -> None:
        """Turn "predict", "cut" or "edit" on or off. The other two would give a prediction away."""
        if is_on == getattr(self.focus, mode):
            return
        if mode == "edit" and is_on and not editing.is_editable(self.tree.data):
            raise InputError(
                f"Only points with two columns can be edited, up to {editing.MOST_EDITED} of them."
            )
        rivals = ["cut", "edit"] if mode == "predict" else ["predict"]
        self.look(**dict.fromkeys(rivals if is_on else [], False), **{mode: is_on})
        is_at_an_end = self.number in (self.stage.steps[0], self.stage.steps[-1])
        if mode == "cut" and is_on and is_at_an_end:
            self.go_to_count(self.stage.suggested_k)
        else:
            self.go_to(self.number)

    def look(self, **changes: Any) -> None:
        """Change the view of this step. A message lasts until the next change."""
        self.focus = replace(self.focus, **{"message": "", **changes})

    def go_to(self, number: int) -> None:
        self.number = min(max(number, self.stage.steps[0]), self.stage.steps[-1])
        self.focus = self.focus.on_arrival()

    def go_to_count(self, k: int) -> None:
        self.go_to(self.tree.steps_to(min(k, len(self.tree.data))))

    def use(self, method: MethodLike) -> None:
        """Keep the step; but a cut, or the top of a large tree, keeps its number of clusters."""
        rule, k = resolve(method, self.tree.data), self.step.k
        if rule == self.tree.rule:
            return
        if rule not in self._stages:
            tree = cluster(self.tree.data, method)
            self._stages[rule] = Stage(tree, self.stage.plane, self.stage.frames)
        self.stage = self._stages[rule]
        if self.focus.cut or self.stage.is_truncated:
            self.go_to_count(k)
        else:
            self.go_to(self.number)

    def take(self, pair: tuple[int, int]) -> None:
        """Make the next merge or split, or one tied with it."""
        if pair != self.step.pair_nodes:
            tree = Tree(self.tree.data, self.tree.rule, self.step.branch(pair))
            self.stage = Stage(tree, self.stage.plane, self.stage.frames)
            self._stages[tree.rule] = self.stage
        self.go_to(self.number + 1)

    def take_selected(self) -> None:
        if tie := self.selected_tie():
            self.take(tie)

    def selected_tie(self) -> tuple[int, int] | None:
        selected = self.focus.selected
        if selected and self.tree.is_divisive:
            is_cluster = len(selected) == 1 and selected[0] >= len(self.tree.data)
            selected = self.tree.hierarchy.parts(selected[0]) if is_cluster else ()
        if len(selected) == 2:
            for a, b in self.moment.ties.tolist():
                if {a, b} == set(selected):
                    return a, b
        return None

    def pick(self, nodes: tuple[int, ...]) -> None:
        """A click on a cluster, a cell or nothing. A second click on the same lets it go."""
        if self.focus.predict and not self.is_at_last_step and nodes:
            self._guess(nodes)
        else:
            self.look(selected=() if nodes == self.focus.selected else nodes)

    def _guess(self, nodes: tuple[int, ...]) -> None:
        step, hierarchy = self.step, self.tree.hierarchy
        if self.tree.is_divisive:
            nodes = (int(hierarchy.firsts[nodes[0]]),)
            verdict = judge_founder(step, nodes[0])
        else:
            clusters = self.moment.cluster_of(list(nodes)).tolist()
            if len(clusters) == len(self.focus.selected) == 1:
                clusters = [*self.focus.selected, *clusters]
            nodes = tuple(dict.fromkeys(clusters))
            if len(nodes) == 1:
                self.look(selected=nodes if len(clusters) == 1 else ())
                return
            verdict = judge_pair(step, *nodes)
        if verdict.pair:
            self.take(verdict.pair)
        self.look(selected=() if verdict.pair else nodes, message=verdict.message)

    def next_move(self) -> None:
        """Show the splinter group one move further on. After the last move, split."""
        if self.focus.moves < len(self.step.moves):
            self.look(moves=self.focus.moves + 1, selected=())
        else:
            self.go_to(self.number + 1)

    def drop_cut_line(self, y: float) -> None:
        scale = dendrogram_for(self.moment).up
        # Cut at the height that is printed, so that typing it into `tree.cut` gives the same.
        height = float(number(scale.round_value_at(y), 9))
        k = self.tree.count(height=height)
        self.go_to_count(k)
        self.look(cut_height=height if k == self.step.k else None)

    def _position(self, x: float, y: float) -> Floats:
        across, up = self.stage.layout.frame
        return np.array([across.round_value_at(x, inset=3), up.round_value_at(y, inset=3)])

    def move_point(self, row: int, x: float, y: float, continues: bool) -> None:
        """The later parts of a drag replace its first, so one undo takes back the whole drag."""
        data = _data_of(self.before_edits[-1]) if continues else self.tree.data
        self._edit(editing.moved(editing.as_points(data), row, self._position(x, y)), not continues)

    def add_point(self, x: float, y: float) -> None:
        data = editing.as_points(self.tree.data)
        self._edit(editing.added(data, self._position(x, y), self._retired))

    def selected_point(self) -> int | None:
        selected = self.focus.selected
        is_point = self.focus.edit and len(selected) == 1 and selected[0] < len(self.tree.data)
        return selected[0] if is_point else None

    def delete_selected(self) -> None:
        if (row := self.selected_point()) is not None:
            data = editing.as_points(self.tree.data)
            self._edit(editing.deleted(data, row))
            self._retired |= {data.index[row], data.names[row]}

    def undo(self) -> None:
        if self.before_edits:
            stages = self.before_edits[-1]
            self._show(stages, _data_of(stages))
            self.before_edits.pop()

    def _edit(self, data: Data, remember: bool = True) -> None:
        before = self._stages
        self._show({}, data)
        if remember:
            self.before_edits.append(before)

    def _show(self, stages: dict[Method, Stage], data: Data) -> None:
        """Keep the number of clusters, which is what an edit is meant to disturb."""
        was_at_start, k, rule = self.number == 0, self.step.k, self.tree.rule
        if rule not in stages:
            stages[rule] = Stage(cluster(data, method_of(self.tree)), frames=self.stage.frames)
        self.stage, self._stages = stages[rule], stages
        if was_at_start:
            self.go_to(0)
        else:
            self.go_to_count(k)


def _data_of(stages: dict[Method, Stage]) -> Data:
    return next(iter(stages.values())).tree.data


def method_of(tree: Tree) -> Any:
    """What to pass as `method` to get this tree's method: its name, or the user's function."""
    return getattr(tree.rule, "function", tree.method)
