"""A stepper's state, and what each gesture does to it. There are no widgets here."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, cast

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.data import Data, Points
from dendrostep.engine import MAIN_NAMES, NAMES, Method, MethodLike, resolve, suits
from dendrostep.errors import InputError
from dendrostep.scene.dendrogram.layout import dendrogram_for
from dendrostep.scene.matrix import opened_merge, shows_items
from dendrostep.scene.scene import Scene, scene_of
from dendrostep.scene.sizes import Arrangement, Size, arrange
from dendrostep.scene.step_view import Focus, StepView
from dendrostep.scene.tree_view import TreeView
from dendrostep.tree import Choice, State, Tree, cluster, judge_founder, judge_pair, meeting
from dendrostep.tree.tables import unused_name
from dendrostep.ui.stepping import editing
from dendrostep.ui.stepping.editing import is_editable, is_same_table
from dendrostep.wording import capitalised, number


class Session:
    """`number` is the step on show. `copy` gives a session that can go to another step."""

    def __init__(self, tree: Tree) -> None:
        self.tree_view = TreeView(tree)
        self.number = self.tree_view.steps[0]
        self.focus = Focus(is_live=True)
        self.size: Size | Arrangement | None = None
        self.is_playing = False
        self.trees = {tree.rule: tree}
        """Of each method that was tried on this data, with the ties chosen in it."""
        self.before_edits: list[dict[Method, Tree]] = []
        """The `trees` before each edit, for undoing."""
        self._functions: dict[str, Any] = {}
        # Both are pure, so a copy of the session shares them, and makes the next step's early.
        self._view_of, self._scene_of = lru_cache(1)(StepView), lru_cache(4)(scene_of)
        self._hold_layout()
        self._list_function()

    @property
    def tree(self) -> Tree:
        return self.tree_view.tree

    @property
    def step(self) -> State:
        return self.tree_view.step(self.number)

    @property
    def view(self) -> StepView:
        return self._view_of(*self.scene_key)

    @property
    def scene(self) -> Scene:
        return self._scene_of(*self.scene_key)

    @property
    def scene_key(self) -> tuple[TreeView, int, Focus, Arrangement]:
        """All that the scene depends on."""
        return self.tree_view, self.number, self.focus, self._arrange(self.size)

    @property
    def methods(self) -> dict[str, Any]:
        """The list of methods, by label. A user's function stays on it after another is tried."""
        names = [name for name in dict.fromkeys(MAIN_NAMES + NAMES) if suits(name, self.tree.data)]
        return {capitalised(name): name for name in names} | self._functions

    @property
    def method_label(self) -> str:
        return next(label for label, each in self.methods.items() if each == method_of(self.tree))

    @property
    def versions(self) -> list[Points]:
        """The points as they were given, and after each edit."""
        if not isinstance(self.tree.data, Points):
            raise InputError("This data is a matrix of proximities, so it has no points.")
        history = [*self.before_edits, self.trees]
        return [cast(Points, next(iter(trees.values())).data) for trees in history]

    def _hold_layout(self) -> None:
        """The layout suits the data as it is now, and from here on follows only the window."""
        self._arrange = lru_cache(4)(partial(arrange, self.tree))

    def _list_function(self) -> None:
        """A function called `single` must not pass for the method, nor one lambda for another."""
        if (method := method_of(self.tree)) not in self.methods.values():
            label = "Your function" if self.tree.method == "<lambda>" else f"{self.tree.method}()"
            self._functions[unused_name(label, self._functions)] = method

    def switch(self, mode: str, is_on: bool) -> None:
        """Turn "predict", "cut" or "edit" on or off. The other two would give a prediction away."""
        if is_on == getattr(self.focus, mode):
            return
        if mode == "edit" and is_on and not is_editable(self.tree.data):
            raise InputError(
                f"Only points with two columns can be edited, up to {editing.MOST_EDITED} of them."
            )
        rivals, was_editing = ["cut", "edit"] if mode == "predict" else ["predict"], self.focus.edit
        self.look(**dict.fromkeys(rivals if is_on else [], False), **{mode: is_on})
        if was_editing and not self.focus.edit and self.before_edits:
            self._hold_layout()
            if self.versions[-1].scaling is not None:  # the edits left the two axes' units unequal
                self.tree_view = TreeView(self.tree)
        is_at_an_end = self.number in (self.tree_view.steps[0], self.tree_view.steps[-1])
        if mode == "cut" and is_on and is_at_an_end:
            # Where all the heights tie, the suggestion is one cluster, which shows no cut.
            self.go_to_count(max(self.tree_view.suggested_k, 2))
        else:
            self.go_to(self.number)

    def toggle(self, mode: str) -> None:
        self.switch(mode, not getattr(self.focus, mode))

    def look(self, **changes: Any) -> None:
        """Change the view of this step, and pause Play, which would sweep the change away.

        A message lasts until the next change.
        """
        self.is_playing = False
        self.focus = replace(self.focus, **{"message": "", **changes})

    def go_to(self, number: int) -> None:
        self.number = min(max(number, self.tree_view.steps[0]), self.tree_view.steps[-1])
        self.focus = self.focus.on_arrival()

    def go_to_count(self, k: int) -> None:
        self.is_playing = False
        self.go_to(self.tree.steps_to(min(max(k, 1), len(self.tree.data))))

    def play_or_pause(self) -> None:
        self.is_playing = not self.is_playing and len(self.tree_view.steps) > 1
        if self.is_playing and self.view.is_last:
            self.go_to(0)

    def tick(self, step: int) -> None:
        """Play's next step. A tick that was sent at another step, or before a pause, is late."""
        if self.is_playing and step == self.number:
            self.go_to(self.number + 1)
            self.is_playing = not self.view.is_last

    def use(self, method: MethodLike) -> None:
        """Keep the step; but a cut, or the top of a large tree, keeps its number of clusters."""
        rule, k = resolve(method, self.tree.data), self.step.k
        if rule == self.tree.rule:
            return
        self._show(self.trees[rule] if rule in self.trees else cluster(self.tree.data, method))
        self._list_function()
        if self.focus.cut or self.tree_view.is_truncated:
            self.go_to_count(k)
        else:
            self.go_to(self.number)

    def _show(self, tree: Tree) -> None:
        """Another tree of the same data, in the same axes."""
        self.trees[tree.rule] = tree
        self.tree_view = TreeView(tree, self.tree_view.plane, self.tree_view.frames)

    def load(self, data: Data, method: MethodLike = None) -> None:
        """Other data, seen in the same way as far as it allows. An error changes nothing."""
        old = self.tree
        if method is None and old.rule != resolve(None, old.data):
            method = method_of(old)
            method = method if callable(method) or suits(method, data) else None
        tree, before_edits = cluster(data, method), []
        if self.before_edits and is_editable(data) and is_same_table(self.versions[0], data):
            before_edits = [{tree.rule: tree}]
            tree = cluster(editing.measured_like(data, self.versions[-1]), method)
        self._keep_count(TreeView(tree))
        self.trees, self.before_edits = {tree.rule: tree}, before_edits
        self.look(edit=self.focus.edit and is_editable(data))
        self._hold_layout()
        self._list_function()

    def take(self, choice: Choice) -> None:
        """Make the next merge or split, or one tied with it."""
        if choice != self.step.pair_nodes:
            self._branch(choice)
        self.go_to(self.number + 1)

    def take_tied_move(self, item: int) -> None:
        """Let another item make the splinter group's latest move."""
        if item in self.view.tied_items:
            self._branch(self.step.tied_move(self.focus.moves - 1, item))
            self.look(selected=(), chosen=())

    def _branch(self, choice: Choice) -> None:
        self._show(Tree(self.tree.data, self.tree.rule, self.step.branch(choice)))

    def take_selected(self) -> None:
        if tie := self.selected_tie():
            self.take(tie)

    def selected_tie(self) -> tuple[int, int] | None:
        """The selected pair, or the parts of the selected cluster, if they tie with the next."""
        selected, pair = self.focus.selected, self.view.pair
        if selected and self.tree.is_divisive:
            ties = [(a, b) for a, b in self.view.ties.tolist()]
            parents = self.tree.hierarchy.parents
            return next((tie for tie in ties if (parents[tie[0]],) == selected), None)
        if pair is None or len(selected) != 2 or set(selected) == set(pair):
            return None
        a, b = sorted(selected, key=lambda node: self.tree.hierarchy.firsts[node])
        return (a, b) if self.step.is_tied(a, b) else None

    def pick(self, nodes: tuple[int, ...], is_exact: bool = False) -> None:
        """A click on an item, a cluster, a cell or nothing. A second click on it lets it go.

        An item selects its cluster, unless the pick `is_exact`. Two picks in a row make a pair.
        """
        focus, view = self.focus, self.view
        if view.is_question and nodes:
            self._guess(nodes)
        elif (cell := self._new_cell_at(nodes)) is not None:
            self.look(moves=cell, selected=(), chosen=())
        elif focus.moves and not self.tree.is_divisive:
            self.look(moves=0)  # one thing is explained at a time
            self.pick(nodes, is_exact)
        elif not nodes or nodes == focus.chosen:
            self.look(selected=(), chosen=())
        elif len(nodes) == 2 or (focus.edit and nodes[0] < len(self.tree.data)):
            self.look(selected=nodes, chosen=nodes)
        elif rows := self._rows_of_pair(both := (*focus.chosen, *nodes)):
            self.look(selected=rows, chosen=both)
        elif nodes[0] < len(self.tree.data) and not is_exact:
            self.look(selected=(int(view.cluster_of(nodes[0])),), chosen=nodes)
        else:
            self.look(selected=nodes, chosen=nodes)

    def pick_cell(self, *nodes: int) -> None:
        """A click on a cell or a name. In the items' own matrix it means those very items."""
        self.pick(tuple(dict.fromkeys(nodes)), is_exact=shows_items(self.view))

    def _rows_of_pair(self, nodes: tuple[int, ...]) -> tuple[int, ...]:
        """The matrix's rows for two items or clusters that share no item. Others make no pair."""
        clusters = [node for node in nodes if node >= len(self.tree.data)]
        if len(nodes) != 2 or not np.isin(clusters, self.step.nodes).all():
            return ()
        if shows_items(self.view):
            return () if clusters else nodes
        rows = tuple(dict.fromkeys(self.view.cluster_of(list(nodes)).tolist()))
        return () if clusters and len(rows) == 1 else rows

    def _new_cell_at(self, nodes: tuple[int, ...]) -> int | None:
        """How far to open the merge, if the pick is in its new row."""
        update = opened_merge(self.view)
        if update is None or update.merged not in nodes:
            return None
        others = [cell.other for cell in update.cells]
        return others.index(nodes[-1]) + 2 if nodes[-1] in others else 1

    def meeting_step(self) -> int | None:
        """The step at which the two chosen meet, if it is another that can be shown."""
        if len(self.focus.chosen) < 2 or self.view.is_question:
            return None
        step = meeting(self.tree, *self.focus.chosen).step
        return step if step != self.number and step in self.tree_view.steps else None

    def go_to_meeting(self) -> None:
        """The two stay chosen, and the cluster that joins them is selected."""
        if (step := self.meeting_step()) is not None:
            chosen = self.focus.chosen
            self.go_to(step)
            self.look(selected=(meeting(self.tree, *chosen).node,), chosen=chosen)

    def _guess(self, nodes: tuple[int, ...]) -> None:
        step, hierarchy = self.step, self.tree.hierarchy
        if self.tree.is_divisive:
            nodes = (int(hierarchy.firsts[nodes[0]]),)
            verdict = judge_founder(step, nodes[0])
        else:
            clusters = self.view.cluster_of(list(nodes)).tolist()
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
        """Open the next step a little further. When all of it has been shown, make it."""
        if self.view.pair is None:
            return
        update = opened_merge(self.view)
        most = len(self.step.moves) or 1 + len(update.cells if update else ())
        if self.focus.moves < most:
            self.look(moves=self.focus.moves + 1, selected=(), chosen=(), close_up=())
        else:
            self.go_to(self.number + 1)

    def drop_cut_line(self, y: float) -> None:
        scale = dendrogram_for(self.view).up
        # Cut at the height that is printed, so that typing it into `tree.cut` gives the same.
        height = float(number(scale.round_value_at(y), 9))
        k = self.tree.count(height=height)
        self.go_to_count(k)
        self.look(cut_height=height if k == self.step.k else None)

    def _position(self, x: float, y: float) -> Floats:
        """A pixel of the scatter, in the table's original units."""
        across, up = editing.rescaled(self.view.placement.frame, self.versions[-1])
        return np.array([across.round_value_at(x, inset=3), up.round_value_at(y, inset=3)])

    def move_point(self, row: int, x: float, y: float, continues: bool = False) -> None:
        """The later parts of a drag replace its first, so one undo takes back the whole drag."""
        data = self.versions[-2 if continues else -1]
        self._edit(editing.moved(data, row, self._position(x, y)), remember=not continues)

    def add_point(self, x: float, y: float) -> None:
        self._edit(editing.added(self.versions, self._position(x, y)))

    def editable_point(self, nodes: tuple[int, ...]) -> int | None:
        """Its row, if Edit is on and the nodes are a single point."""
        is_point = self.focus.edit and len(nodes) == 1 and nodes[0] < len(self.tree.data)
        return nodes[0] if is_point else None

    def delete_selected(self) -> None:
        if (row := self.editable_point(self.focus.selected)) is not None:
            self.delete_point(row)

    def delete_point(self, row: int) -> None:
        self._edit(editing.deleted(self.versions[-1], row))

    def undo(self) -> None:
        if self.before_edits:
            self._show_edited(self.versions[-2], self.before_edits[-1])
            self.before_edits.pop()

    def _edit(self, data: Points, remember: bool = True) -> None:
        before = self.trees
        self._show_edited(data, {})
        if remember:
            self.before_edits.append(before)

    def _show_edited(self, data: Points, trees: dict[Method, Tree]) -> None:
        """In the same axes, so that no other point moves. `trees` are those known already."""
        old, rule = self.versions[-1], self.tree.rule
        frames = {size: editing.rescaled(f, old, data) for size, f in self.tree_view.frames.items()}
        if rule not in trees:
            trees[rule] = cluster(data, method_of(self.tree))
        self._keep_count(TreeView(trees[rule], frames=frames))
        self.trees = trees

    def _keep_count(self, tree_view: TreeView) -> None:
        """Show other data at the same number of clusters, so that the two can be compared."""
        was_at_start, k = self.number == self.tree_view.steps[0], self.step.k
        self.tree_view = tree_view
        self.go_to_count(k)
        if was_at_start:
            self.go_to(0)


def method_of(tree: Tree) -> Any:
    """What to pass as `method` to get this tree's method: its name, or the user's function."""
    return getattr(tree.rule, "function", tree.method)
