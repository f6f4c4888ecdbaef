"""The widget that steps through a clustering."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any

import pandas as pd

from dendrostep.engine import Custom, MethodLike, method_phrase
from dendrostep.errors import InputError, whole_number
from dendrostep.reading import as_data, with_table_options
from dendrostep.scene.scene import scene_of
from dendrostep.scene.sheet import sheet_of
from dendrostep.tree import Tree, cluster, find_tie
from dendrostep.tree.tables import shows_labels, unused_name
from dendrostep.ui.display import Still
from dendrostep.ui.parts import Changes, Markup, Root, Setting, make_changes
from dendrostep.ui.parts.panels import Panels
from dendrostep.ui.stepping import bars, editing
from dendrostep.ui.stepping.gestures import Gestures
from dendrostep.ui.stepping.session import Session, method_of


@with_table_options
class Stepper(Root):
    """The proximity matrix, the points and the dendrogram, one merge at a time.

    Parameters
    ----------
    data : table, Points, Matrix, problem or Tree
        Anything that `cluster` takes, or a finished tree. A problem brings its own method.
    method : str or callable, optional
        "single", "complete", "average", "ward", "divisive", "weighted", "centroid", "median", or a
        linkage function. The default is Ward for Euclidean points, and otherwise average.
    step : int, optional
        How many merges, or splits, have been made at the start.
    predict : bool, default False
        Hide the next step, and ask for it.
    cut : bool, default False
        Show the whole dendrogram, with a cut line to drag.
    edit : bool, default False
        Let points be dragged, added and deleted. It needs two columns, and 500 rows at most.
    {table options}

    Attributes
    ----------
    step, method, predict, cut, edit
        Traits to set, observe or link.
    selected : tuple of tuples
        The labels of each cluster that was clicked. A trait to observe.
    tree : Tree
        The tree on show, with any edits and choices between ties. A trait to observe.

    Examples
    --------
    >>> w = Stepper([2, 6, 9, 15, 25], "average")
    >>> w.step = 2
    >>> w.clusters.tolist()
    [0, 0, 0, 1, 2]
    >>> w.close()
    """

    step = Setting("How many merges (or splits) have been made.")
    method = Setting("A method's name, or a linkage function.")
    predict = Setting("Hide the next step, and ask for it.")
    cut = Setting("Show the whole dendrogram, with a cut line to drag.")
    edit = Setting("Let points be dragged, added and deleted.")
    selected = Setting("The clusters that were clicked, as labels.", read_only=True)
    tree = Setting("The tree on show, with any edits and choices between ties.", read_only=True)

    def __init__(
        self,
        data: Any,
        method: MethodLike = None,
        step: int | None = None,
        predict: bool = False,
        cut: bool = False,
        edit: bool = False,
        **options: Any,
    ) -> None:
        is_finished = isinstance(data, Tree) and not options
        self._session = session = Session(data if is_finished else cluster(data, method, **options))
        if method is not None:
            session.use(method)
        for mode, is_on in {"predict": predict, "cut": cut, "edit": edit}.items():
            session.switch(mode, bool(is_on))
        if step is not None:
            self._change("step", step)

        self._toolbar, self._footer = Markup("toolbar"), Markup("footer")
        self._panels, self._about = Panels(session.pick), Markup("about")
        self._described: object = None
        gestures, actions = Gestures(session, self._panels), bars.actions_for(session)
        for markup, its_actions in gestures.actions.items():
            self._connect(markup, its_actions)
        self._connect(self._toolbar, actions)
        self._connect(self._footer, {**actions, "add": gestures.add_point})
        self._footer.actions["idle"] = self._look_ahead
        super().__init__([self._toolbar, self._panels, self._footer, self._about], "dendrostep")

    def __repr__(self) -> str:
        return f"<Stepper: {self.tree.method}, step {self.step} of {len(self.tree.data) - 1}>"

    @property
    def clusters(self) -> "pd.Series[int]":
        """Each item's cluster at this step, as `tree.cut` gives it."""
        return self._session.tree.cut(k=self._session.step.k)

    @property
    def points(self) -> pd.DataFrame:
        """A copy of the points as edited, in their original units, after any given names."""
        given, data = self._session.versions[0], self._session.versions[-1]
        table, name = editing.table_of(data), data.label_column
        if not shows_labels(given, given.table):
            name = unused_name("label", table.columns)
        if name is not None and name not in table:
            table.insert(0, name, data.names)
        return table

    def load(self, data: Any, method: MethodLike = None) -> None:
        """Show other data, with the same number of clusters and the same modes.

        If it is the same table with another scaling or metric, edited points stay edited.
        Data that is refused leaves the stepper as it was.

        Parameters
        ----------
        data : table, Points, Matrix or problem
            Anything that `cluster` takes.
        method : str or callable, optional
            By default a method that was chosen stays, if it suits the new data.

        Examples
        --------
        >>> w = Stepper([2, 6, 9, 15, 25], "single", step=3)
        >>> w.load([1, 2, 4, 30])
        >>> w.method, w.clusters.tolist()
        ('single', [0, 0, 0, 1])
        >>> w.close()
        """
        read = as_data(data)
        if method is None and getattr(data, "data", None) is read:
            method = method_of(data) if isinstance(data, Tree) else data.method
        with self._lock:
            self._session.load(read, method)
            self._draw()

    def choose(self, pair: Any) -> None:
        """Make the next step now, taking one side of a tie.

        Parameters
        ----------
        pair : tuple or label
            Two clusters that merge next or tie with those that do, each by its name or one of its
            labels. Top down, the parts of the split, or the item that starts the splinter group.

        Examples
        --------
        >>> w = Stepper([1, 2, 3], "complete")
        >>> w.choose(("B", "C"))
        >>> w.clusters.tolist()
        [0, 1, 1]
        >>> w.close()
        """
        with self._lock:
            self._session.take(find_tie(self._session.step, pair))
            self._draw()

    def save(
        self,
        path: str | PathLike[str],
        steps: Iterable[int] | int | str | None = None,
        panel: str | None = None,
    ) -> None:
        """Write what is on show to a file, or a run of steps.

        Parameters
        ----------
        path : str or path
            A .png, .svg or .pdf file gets this step, and a .gif all the steps. A .html file is the
            widget itself, and needs no Python.
        steps : list of int, range or "all", optional
            The steps to write instead. A PDF then has a page for each.
        panel : {"matrix", "scatter", "dendrogram"}, optional
            Write only this panel.

        Examples
        --------
        >>> w = Stepper([2, 6, 9, 15, 25])
        >>> w.save("slides.pdf", steps="all")  # doctest: +SKIP
        >>> w.close()
        """
        from dendrostep.figures.export import save_scenes
        from dendrostep.ui.pages.stepper import stepper_page

        with self._lock:
            tree_view, number, focus, _ = self._session.scene_key
            page = partial(stepper_page, copy(self._session))
        save_scenes(path, tree_view, number, focus, steps, panel, page)

    def _still(self) -> Still:
        tree_view, number, focus, _ = self._session.scene_key
        scene, tree = scene_of(tree_view, number, replace(focus, is_live=False)), tree_view.tree
        subject = f"{method_phrase(tree.method)} on {tree.data.summary.headline}"
        return Still(f"{subject}: {scene.narration.status}", sheet_of(scene))

    def _settings(self) -> dict[str, Any]:
        session = self._session
        return {
            "tree": session.tree,
            "method": method_of(session.tree),
            "step": session.number,
            **{mode: getattr(session.focus, mode) for mode in bars.MODES},
            "selected": tuple(session.step.labels_of(node) for node in session.focus.selected),
        }

    def _change(self, name: str, value: Any) -> None:
        session, steps = self._session, self._session.tree_view.steps
        if name == "method":
            session.use(value)
        elif name == "step":
            if (number := whole_number(value, "The step", steps[0], steps[-1])) != session.number:
                session.go_to(number)
        elif value in (True, False):
            session.switch(name, bool(value))
        else:
            raise InputError(f"{name} is True or False, not {value!r}.")

    def _refused(self, error: InputError) -> None:
        self._session.look(message=error.message)

    def _look_ahead(self, step: int) -> None:
        """Send the neighbouring steps to the browser while the viewer reads this one.

        Not for large data, where a step takes a while, nor with a user's function to call.
        """
        with self._lock:
            tree_view = self._session.tree_view
            is_slow = tree_view.is_truncated or isinstance(tree_view.tree.rule, Custom)
            if step != self._session.number or is_slow or self._toolbar.forecasts:
                return
            outcomes = {}
            for action, neighbour in {"next": step + 1, "back": step - 1}.items():
                if neighbour in tree_view.steps:
                    session = copy(self._session)
                    session.go_to(neighbour)
                    outcomes[action] = self._drawing(session)
            self._toolbar.foresee(outcomes)

    def _show(self) -> None:
        self._session.size = self._size
        make_changes(self._drawing(self._session))
        if self._described is not (data := self._session.tree.data):
            self._described, self._about.html = data, data.summary.folded()

    def _drawing(self, session: Session) -> Changes:
        return {
            **self._arranging(session.view.arrangement),
            self._panels.switch: {"html": bars.panel_switch_html(session)},
            self._footer: {"html": bars.footer_html(session)},
            self._toolbar: {"html": bars.toolbar_html(session), "forecasts": {}},
            **self._panels.drawing(session.view, session.scene),
        }
