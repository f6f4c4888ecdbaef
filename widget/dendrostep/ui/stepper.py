"""The widget that steps through a clustering."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from os import PathLike
from threading import RLock
from typing import Any

import ipywidgets as widgets
import pandas as pd
import traitlets

from dendrostep.engine import MethodLike
from dendrostep.errors import InputError, whole_number
from dendrostep.scene.scene import Scene, scene_of
from dendrostep.tree import Tree, cluster
from dendrostep.ui import editing
from dendrostep.ui.controls import Offers, Toolbar
from dendrostep.ui.gestures import Panels
from dendrostep.ui.lookahead import Lookahead
from dendrostep.ui.root import Root, Setting, styled, styles
from dendrostep.ui.session import Session, method_of

SETTABLE = ("step", "method", "predict", "cut", "edit")


class Stepper(Root):
    """The proximity matrix, the points and the dendrogram, one merge at a time.

    `data` is anything that `cluster` takes, or a finished tree.
    `step`, `method`, `predict`, `cut`, `edit` and `selected` are traits: set or observe them.

    >>> w = Stepper([2, 6, 9, 15, 25], "average")
    >>> w.step = 2
    >>> w.clusters.tolist()
    [0, 0, 0, 1, 2]
    >>> w.close()
    """

    step = Setting(0, help="How many merges (or splits) have been made.")
    method = Setting("", help="A method's name, or a linkage function.")
    predict = traitlets.Bool(False, help="Hide the next step, and ask for it.")
    cut = traitlets.Bool(False, help="Show the whole dendrogram, with a cut line to drag.")
    edit = traitlets.Bool(False, help="Let points be dragged, added and deleted.")
    selected = traitlets.Tuple(read_only=True, help="The clusters that were clicked, as labels.")

    def __init__(
        self,
        data: Any,
        method: MethodLike = None,
        step: int | None = None,
        predict: bool = False,
        cut: bool = False,
        edit: bool = False,
    ) -> None:
        # All that can be refused comes first, so that a refusal leaves no widgets behind.
        self._session = session = Session(data if isinstance(data, Tree) else cluster(data, method))
        if method is not None:
            session.use(method)
        self._is_drawing = False
        # JupyterLab can deliver clicks on one thread while a cell runs on another.
        self._lock = RLock()
        self._lookahead = Lookahead(self._lock)
        for mode, is_on in {"predict": predict, "cut": cut, "edit": edit}.items():
            session.switch(mode, bool(is_on))
        if step is not None:
            session.go_to(self._checked(step))

        self._toolbar, self._offers = Toolbar(), Offers()
        self._panels = Panels(session, self._interrupting)
        self._words = styled(widgets.HTML(), "narration")
        figures = [canvas.figure for canvas in self._panels.canvases.values()]
        rows = [
            styled(widgets.HBox(figures), "panels"),
            styled(widgets.HBox([self._words, self._offers.box]), "footer"),
        ]
        super().__init__([styles(), self._toolbar.box, *rows], _dom_classes=["dendrostep"])
        self._draw()
        self._connect()

    def __repr__(self) -> str:
        return f"<Stepper: {self.tree.method}, step {self.step} of {len(self.tree.data) - 1}>"

    @property
    def tree(self) -> Tree:
        """The tree on show, with any edits and choices between ties."""
        return self._session.tree

    @property
    def clusters(self) -> "pd.Series[int]":
        """Each item's cluster at this step, as `tree.cut` gives it."""
        return self.tree.cut(k=self._session.step.k)

    @property
    def points(self) -> pd.DataFrame:
        """A copy of the points as edited, in their original units, after any name column."""
        data = editing.as_points(self.tree.data)
        table = editing.table_of(data)
        if data.label_column is not None and data.label_column not in table:
            table.insert(0, data.label_column, data.names)
        return table

    def choose(self, pair: Any) -> None:
        """Make this merge now. It must be the next pair or tied with it, such as `("B", "C")`."""
        with self._lock:
            self._session.take(self._session.step.find_tie(pair))
            self._draw()

    def save(self, path: str | PathLike[str], steps: Iterable[int] | None = None) -> None:
        """Write this step as .png, .svg or .pdf, or all steps (or `steps`) as .gif or .html."""
        from dendrostep.figures.export import save_steps

        session = self._session
        numbers = None if steps is None else [self._checked(step) for step in steps]
        save_steps(path, session.stage, self._still_scene(), numbers)

    def close(self) -> None:
        """Free this widget and all that it made."""
        if self.comm is not None:
            self._lookahead.cancel()
        super().close()

    def _still_scene(self) -> Scene:
        with self._lock:
            session = self._session
            return scene_of(session.stage, session.number, replace(session.focus, is_live=False))

    def _checked(self, step: Any) -> int:
        steps = self._session.stage.steps
        return whole_number(step, "The step", steps[0], steps[-1])

    @traitlets.validate(*SETTABLE)
    def _apply(self, proposal: Any) -> Any:
        """Setting a trait changes the session first. If that fails, the trait keeps its value."""
        name, value, session = proposal.trait.name, proposal.value, self._session
        with self._lock:
            if name == "method":
                session.use(value)
            elif name != "step":
                session.switch(name, value)
            elif (number := self._checked(value)) != session.number:
                session.go_to(number)
            return self._state()[name]

    def _state(self) -> dict[str, Any]:
        session = self._session
        modes = {mode: getattr(session.focus, mode) for mode in self._toolbar.modes}
        selected = tuple(session.step.labels_of(node) for node in session.focus.selected)
        return {
            "method": method_of(self.tree),
            "step": session.number,
            **modes,
            "selected": selected,
        }

    @contextmanager
    def _acting(self) -> Iterator[None]:
        """An error from a click would go to a log that nobody reads, so it is narrated."""
        with self._lock:
            try:
                yield
            except InputError as error:
                self._session.look(message=str(error))
            self._draw()

    @contextmanager
    def _interrupting(self) -> Iterator[None]:
        """Play would sweep away the answer to a click, or the point that is being dragged."""
        self._toolbar.play.playing = False
        with self._acting():
            yield

    def _connect(self) -> None:
        session, bar = self._session, self._toolbar

        def handler(action: Callable[[], None]) -> Callable[[object], None]:
            def handle(_: object) -> None:
                with self._lock:
                    if not self._is_drawing:
                        with self._acting():
                            action()

            return handle

        buttons = {
            bar.first: lambda: session.go_to(0),
            bar.back: lambda: session.go_to(session.number - 1),
            bar.next: lambda: session.go_to(session.number + 1),
            bar.last: lambda: session.go_to(session.stage.steps[-1]),
            self._offers.buttons["take"]: session.take_selected,
            self._offers.buttons["move"]: self._show_move,
            self._offers.buttons["suggest"]: lambda: session.go_to_count(session.stage.suggested_k),
            self._offers.buttons["delete"]: session.delete_selected,
            self._offers.buttons["undo"]: session.undo,
        }
        for button, action in buttons.items():
            button.on_click(handler(action))
        bar.slider.observe(handler(lambda: session.go_to(bar.slider.value)), "value")
        bar.method.observe(handler(lambda: session.use(bar.method.value)), "value")
        bar.play.observe(handler(self._tick), "value")
        bar.play.observe(handler(self._rewind), "playing")
        for mode, toggle in bar.modes.items():
            toggle.observe(handler(partial(self._toggled, mode)), "value")
        self.observe(self._catch_up, SETTABLE)

    def _catch_up(self, _: object) -> None:
        """Draw what a trait has changed. When a click changed the trait, it is drawn already."""
        session = self._session
        if self._drawn != (session.stage, session.number, session.focus):
            self._draw()

    def _toggled(self, mode: str) -> None:
        is_on = self._toolbar.modes[mode].value
        self._toolbar.play.playing = False  # which redraws, and so resets the toggle
        self._session.switch(mode, is_on)

    def _show_move(self) -> None:
        self._toolbar.play.playing = False
        self._session.next_move()

    def _rewind(self) -> None:
        if self._toolbar.play.playing and self._session.is_at_last_step:
            self._session.go_to(0)

    def _tick(self) -> None:
        session, play = self._session, self._toolbar.play
        if play.playing:
            session.go_to(session.number + 1)
            play.playing = not session.is_at_last_step

    def _draw(self) -> None:
        with self._lock:
            session = self._session
            self._drawn = session.stage, session.number, session.focus
            self._scene = self._lookahead.scene(*self._drawn)
            self._is_drawing = True  # the controls echo what is set on them
            try:
                self._panels.draw(self._scene)
                self._words.value = self._narrated()
                self._toolbar.show(session)
                self._offers.show(session)
            finally:
                self._is_drawing = False
            self._lookahead.prepare(*self._drawn)
            self._update_traits()

    def _update_traits(self) -> None:
        """All at once, so that an observer of one finds the others up to date."""
        changes = {name: now for name, now in self._state().items() if now != getattr(self, name)}
        with self.hold_trait_notifications():
            for name, value in changes.items():
                self.set_trait(name, value)
