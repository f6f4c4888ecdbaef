"""A stepper's page: a search through its views, the likeliest first, until the page is full."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from heapq import heappop, heappush
from itertools import count, permutations
from typing import Any, NamedTuple

from dendrostep.errors import InputError
from dendrostep.scene.dendrogram.layout import dendrogram_for
from dendrostep.scene.narration import narrate
from dendrostep.scene.scene import Scene
from dendrostep.scene.sizes import arrange
from dendrostep.scene.step_view import Focus, StepView
from dendrostep.scene.tree_view import TreeView
from dendrostep.ui.pages.recording import Recording, clickable, gesture, panels_html, ranges
from dendrostep.ui.stepping import bars
from dendrostep.ui.stepping.gestures import CUT_KEYS
from dendrostep.ui.stepping.session import Session

ROOM = 36_000
"""The work that a page may take beyond its steps. A view's words count 1, which is about 0.2 ms."""
LETTERS_A_UNIT = 1200
"""A drawing counts by the length of its HTML, which its time and its size both follow."""
MOST_HIGHLIGHTED = 8
"""With more items, a click changes the words and leaves the pictures as they are."""
MOST_RECLUSTERED = 1000
LEFT_OUT = "This page leaves that out, to stay small. The widget in a notebook has it."

Gesture = tuple[Any, ...]
CLICKS = "pick", "point"
"""In the matrix, and in a picture."""
STEPPING: list[Gesture] = [("next",), ("back",), ("first",), ("last",), ("play",)]


class Place(NamedTuple):
    """All of a session that a page's gestures can change."""

    tree_view: TreeView
    number: int
    focus: Focus
    is_playing: bool = False

    @property
    def is_clicked(self) -> bool:
        return bool(self.focus.selected or self.focus.message)

    @property
    def is_highlighted(self) -> bool:
        """Whether a selection is worth its drawing. Pairs are many, and their cell has focus."""
        is_aside = len(self.focus.selected) == 2 and (self.focus.cut or self.focus.moves)
        return len(self.tree_view.tree.data) <= MOST_HIGHLIGHTED and not is_aside

    def looking(self, **changes: Any) -> "Place":
        return self._replace(focus=replace(self.focus, **changes))

    def unclicked(self) -> "Place":
        return self.looking(selected=(), chosen=(), message="")

    def as_drawn(self) -> "Place":
        """The pictures mark what is selected. How that was reached shows only in the words."""
        return self.looking(selected=tuple(sorted(self.focus.selected)), chosen=(), message="")

    def parent(self) -> "Place | None":
        """The same view before Play, the clicks or the opened step."""
        if self.is_playing:
            return self._replace(is_playing=False)
        if self.is_clicked:
            return self.unclicked()
        return self.looking(moves=0) if self.focus.moves else None


class Replay(Session):
    """A copy of the widget's session, which is put in one place after another."""

    def __init__(self, live: Session, steps: Sequence[int] | None) -> None:
        vars(self).update(vars(live))
        self.size, self.steps = arrange(live.tree), steps and sorted(steps)
        self._trees: dict[object, TreeView] = {}
        self._firsts = dict(live.trees)
        self._narrate = lru_cache(1)(narrate)
        self.tree_view = self._own(live.tree_view)
        self.focus = replace(live.focus, edit=False, cut_height=None, close_up=())
        self.is_playing = False
        self._keep_to_steps(self.number)
        self._actions = {
            **bars.actions_for(self),
            "point": lambda *nodes: self.pick(nodes),
            "key": lambda key, _: self.go_to_count(self.step.k + CUT_KEYS[key]),
            "drag": self.drop_cut_line,
        }

    @property
    def place(self) -> Place:
        return Place(self.tree_view, self.number, self.focus, self.is_playing)

    @property
    def scene(self) -> Scene:
        """Only its words, which is all that the toolbar and the footer take."""
        return Scene({}, self._narrate(self.view))

    def at(self, place: Place) -> "Replay":
        self.tree_view, self.number, self.focus, self.is_playing = place
        self.trees = dict(self._firsts)
        return self

    def drawn(self, place: Place) -> tuple[StepView, Scene]:
        return self.at(place).view, super().scene

    def after(self, place: Place, action: str, *args: Any) -> Place:
        self.at(place)._actions[action](*args)
        if self.tree_view is not place.tree_view:
            self.tree_view = self._own(self.tree_view)
            self._firsts.setdefault(self.tree.rule, self.tree)
        if self.focus.cut_height is not None:
            self.look(cut_height=None)
        self._keep_to_steps(place.number)
        return self.place

    def _own(self, tree_view: TreeView) -> TreeView:
        """One for each tree, however its ties were reached, which remembers all its steps."""
        tree = tree_view.tree
        if (key := (tree.rule, tree.merges.children.tobytes())) not in self._trees:
            self._trees[key] = own = TreeView(tree, tree_view.plane)
            own.step = cache(tree.state)
        return self._trees[key]

    def _keep_to_steps(self, before: int) -> None:
        """Go on in the same direction to a step that was asked for. Play goes round them once."""
        if steps := self.steps:
            if self.is_playing and before == self.number == steps[-1]:
                self.go_to(steps[0])
            elif self.number not in steps:
                ahead = steps if self.number >= before else steps[::-1]
                onward = (s for s in ahead if (s > self.number) == (self.number >= before))
                self.go_to(next(onward, ahead[-1]))
            self.is_playing &= self.number != steps[-1]


class Search:
    """A view's `odds` are the number of choices like those that lead to it from the saved one."""

    def __init__(self, session: Replay) -> None:
        self.session, self.start, self.recording = session, session.place, Recording()
        self.room = float(ROOM)
        self._views: dict[Place, int] = {}
        self._sliders: dict[Place, int] = {}
        self._panels = cache(self._draw)
        self._queue: list[tuple[float, int, Callable[[], None]]] = []
        self._turn = count()
        self._clickable = cache(lambda place: clickable(*session.drawn(place)))

    def run(self) -> int:
        """Record all that there is room for, and return the first view."""
        first = self._record(self.start, 1)
        while self._queue:
            heappop(self._queue)[-1]()
        for place, view in self._sliders.items():
            self._link_slider(place, self.recording.views[view])
        return first

    def _record(self, place: Place, odds: float) -> int:
        if place in self._views:
            return self._views[place]
        parent = place.parent()
        view = {"parent": self._record(parent, odds) if parent else self._slider_of(place)}
        self._views[place] = self.recording.add(view)
        session, room, parts = self.session.at(place), self.room, self.recording.parts
        if place.is_playing or not parent:
            view |= parts(toolbar=bars.toolbar_html(session))
        if not place.is_playing:
            view |= parts(switch=bars.panel_switch_html(session), footer=bars.footer_html(session))
            if not place.is_clicked or place.is_highlighted:
                view |= self._panels(place.as_drawn())
        self.room = room if odds == 1 else self.room - 1
        self._plan(place, odds)
        return self._views[place]

    def _draw(self, place: Place) -> dict[str, int]:
        panels = panels_html(*self.session.drawn(place))
        self.room -= sum(map(len, panels.values())) / LETTERS_A_UNIT
        return self.recording.parts(**panels)

    def _plan(self, place: Place, odds: float) -> None:
        """Queue each kind of gesture that does something else here than in the parent."""
        session, focus = self.session.at(place), place.focus
        away = min(abs(place.number - self.start.number), session.step.k - 1) + 1

        def later(choices: float, task: Callable[..., None], *args: Any) -> None:
            rank = 0 if (more := odds * choices) == 1 else more * away
            bound: Callable[[], None] = partial(task, place, more, *args)
            heappush(self._queue, (rank, next(self._turn), bound))

        if place.is_playing:
            later(1, self._follow, [*STEPPING, ("tick", place.number)])
            return
        if not place.parent():
            keys = [("key", key, "true") for key in CUT_KEYS if focus.cut]
            later(1, self._follow, [*STEPPING, *keys])
            later(2, self._follow, [("predict",), ("cut",)])
            if len(session.tree.data) <= MOST_RECLUSTERED:
                later(4, self._follow, [("method", label) for label in session.methods])
        if buttons := bars.offers(session):
            later(1.2 if focus.moves else 2, self._follow, [(b.name, *b.args) for b in buttons])
        if place.is_clicked and len(focus.chosen or focus.selected) != 1:
            later(1.2, self._follow, [(click, *focus.chosen) for click in CLICKS if focus.chosen])
            return
        later(8, self._click_cells)
        if not focus.moves or session.tree.is_divisive:
            later(max(len(session.tree.data), 8), self._click_pictures)

    def _follow(self, place: Place, odds: float, tried: Iterable[Gesture]) -> None:
        """A kind of gesture gets all its views or none, so the page is never full halfway."""
        view, has_room = self.recording.views[self._views[place]], self.room > 0 or odds == 1
        for each in tried:
            try:
                end = self.session.after(place, *each)
                view[gesture(*each)] = self._record(end, odds) if has_room else self._views.get(end)
            except InputError:  # a method that cannot take this data
                view[gesture(*each)] = None

    def _click_cells(self, place: Place, odds: float) -> None:
        if self.room > 0:
            rows, _ = self._clickable(place.unclicked())
            cells = [*permutations(rows, 1), *permutations(rows, 2)]
            if place.focus.moves and not place.tree_view.tree.is_divisive:
                new = place.tree_view.step(place.number).next_node
                cells = [cell for cell in cells if cell[0] == new]
            self._follow(place, odds, _clicks(place, "pick", cells))

    def _click_pictures(self, place: Place, odds: float) -> None:
        if self.room > 0:
            _, targets = self._clickable(plain := place.unclicked())
            self.recording.views[self._views[plain]] |= targets
            nodes = dict.fromkeys((*each[0],) for some in targets.values() for each in some)
            self._follow(place, odds, _clicks(place, "point", [(), *nodes]))

    def _slider_of(self, place: Place) -> int:
        """All the steps of a tree in one mode have a parent, for what is the same in each."""
        first = place._replace(number=place.tree_view.steps[0])
        if first not in self._sliders:
            self._sliders[first] = self.recording.add({})
        return self._sliders[first]

    def _link_slider(self, place: Place, view: dict[str, Any]) -> None:
        def end_of(*tried: Any) -> int | None:
            return self._views.get(self.session.after(place, *tried))

        view |= {gesture("slide", step): end_of("slide", step) for step in place.tree_view.steps}
        if place.focus.cut:
            shown = self.session.at(place).view
            height, up = shown.sizes["dendrogram"].height, dendrogram_for(shown).up
            rows = [0, height, *up(place.tree_view.tree.merges.heights).round(1).tolist()]
            view["drag"] = ranges(rows, partial(end_of, "drag"))


def _clicks(place: Place, action: str, targets: Iterable[tuple[int, ...]]) -> list[Gesture]:
    """With one thing selected, only a click on one thing has another effect than in the parent."""
    return [(action, *nodes) for nodes in targets if not place.is_clicked or len(nodes) == 1]


def stepper_page(
    live: Session, title: str, steps: Sequence[int] | None, panel: str | None
) -> bytes:
    """The page opens as the widget stands. It may keep to some steps, and to one panel."""
    search = Search(session := Replay(live, steps))
    sizes = {name: size for name, size in session.view.sizes.items() if panel in (None, name)}
    about = session.tree.data.summary.folded()
    return search.recording.page(title, search.run(), sizes, about, leftOut=LEFT_OUT)
