"""The worksheet widget."""

from collections.abc import Callable
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.data import Data
from dendrostep.errors import InputError
from dendrostep.html import resource
from dendrostep.problems.worksheet.practice import Practice
from dendrostep.problems.worksheet.summary import summary_lines
from dendrostep.problems.worksheet.work import MergeWork, Reply, Work
from dendrostep.reading import with_table_options
from dendrostep.scene.matrix import table_picture
from dendrostep.scene.sheet import sheet_of
from dendrostep.storage import destination, write
from dendrostep.tree import find_cluster
from dendrostep.ui.display import Still
from dendrostep.ui.parts import Markup, Root, Setting, make_changes
from dendrostep.ui.parts.panels import Panels
from dendrostep.ui.worksheet.bars import footer_html, panel_switch_html, toolbar_html
from dendrostep.ui.worksheet.view import scene_of_work, view_of


@with_table_options
class Worksheet(Root):
    """The stepper with the pen in your hand: choose each pair, and type each new row.

    For divisive clustering you find each diameter and move the items. Every entry is checked at
    once, and a wrong one is explained.

    Parameters
    ----------
    data : problem, table, Points or Matrix, optional
        A problem from `ds.problem`, or anything with 2 to 12 items that `cluster` takes.
        By default a problem is drawn.
    method : str, optional
        "single", "complete", "average", "ward", "divisive", "weighted", "centroid" or "median".
        A problem brings its own. Otherwise it is Ward for Euclidean points, and else average.
    name : str, optional
        Keeps this work apart from that of another worksheet on the same problem.
    keep : bool, default True
        Whether work is kept, in `.dendrostep-worksheets` in the working folder, so that it is
        there after a kernel restart.
    {table options}

    Attributes
    ----------
    step : int
        How many merges, or splits, are complete. A trait to observe.
    is_finished : bool
        Whether the problem on show is done. A trait to observe.

    Examples
    --------
    >>> w = Worksheet([0, 2, 5, 11], "average", keep=False)
    >>> w.choose("A", "B")
    'Right. A and B merged at 2, making AB.'
    >>> w.enter("C", "8/2")
    'Right. d(AB, C) = (5 + 3) / 2 = 4.'
    >>> w.close()
    """

    step = Setting("How many merges, or splits, are complete.", read_only=True)
    is_finished = Setting("Whether the problem on show is done.", read_only=True)

    def __init__(
        self,
        data: Any = None,
        method: str | None = None,
        name: str | None = None,
        keep: bool = True,
        **options: Any,
    ) -> None:
        self._practice = Practice(data, method, name, keep, options)
        self._unconfirmed: Callable[[], None] | None = None
        """What was asked for that would clear work, and so waits for a yes."""
        self._toolbar, self._footer = Markup("toolbar"), Markup("footer")
        self._panels = Panels(partial(self._synced, lambda nodes: self._work.point_at(nodes)))
        self._listen()
        rows, sheet = (
            (self._toolbar, self._panels, self._footer),
            resource(__package__, "style.css"),
        )
        super().__init__(rows, "dendrostep", "dendrostep-worksheet", sheet=sheet)

    def __repr__(self) -> str:
        return f"<Worksheet: {self.method}, step {self.step} of {len(self.data) - 1}>"

    @property
    def data(self) -> Data:
        """The problem on show. `ds.Stepper(w.data, w.method)` steps through its solution."""
        return self._work.tree.data

    @property
    def method(self) -> str:
        """The method's name."""
        return self._practice.method

    @property
    def summary(self) -> str:
        """How this problem has gone, with a line for each kind of mistake."""
        return "\n".join(summary_lines(self._work))

    @property
    def mistakes(self) -> pd.DataFrame:
        """A row for each wrong entry in this problem: its `step`, `mistake` and `message`."""
        return pd.DataFrame(self._work.slips, columns=["step", "mistake", "message"])

    def choose(self, one: Any, other: Any) -> str:
        """Choose a cell: the pair that merges next or, top down, the ends of the diameter.

        Parameters
        ----------
        one, other : label, str or list
            Each cluster by its name, by a label in it or by a list of them.

        Returns
        -------
        str
            The worksheet's reply.

        Examples
        --------
        >>> Worksheet([0, 2, 5, 11], "single", keep=False).choose("B", "C")
        'Another pair is closer. Look for the smallest value.'
        """
        return self._answer(lambda: self._work.enter("pair", *map(self._row_of, (one, other))))

    def enter(self, cluster: Any, value: float | str) -> str:
        """Fill in one cell of the new row.

        Parameters
        ----------
        cluster : label, str or list
            The cell's column.
        value : number or str
            As it would be typed: 5.5, "5,5" or "11/2".

        Returns
        -------
        str
            The worksheet's reply.

        Examples
        --------
        >>> w = Worksheet([0, 2, 5, 11], "complete", keep=False)
        >>> _ = w.choose("A", "B")
        >>> w.enter("C", 5)
        'Right. d(AB, C) = max(5, 3) = 5.'
        """
        return self._answer(lambda: self._work.enter("cell", self._row_of(cluster), str(value)))

    def move(self, item: Any) -> str:
        """Top down, move an item to the splinter group.

        Parameters
        ----------
        item : label or None
            None says that nobody else moves.

        Returns
        -------
        str
            The worksheet's reply.

        Examples
        --------
        >>> w = Worksheet([0, 2, 5, 11], "divisive", keep=False)
        >>> _ = w.choose("A", "D")
        >>> w.move("D")
        'Right. D starts the splinter group: its average distance to the others, 8.667, is the largest.'
        """  # noqa: E501
        return self._answer(
            lambda: self._work.enter("move", None if item is None else self._row_of(item))
        )

    def hint(self) -> str:
        """Show and return the next of three hints. The last gives the arithmetic.

        Examples
        --------
        >>> Worksheet([0, 2, 5, 11], "single", keep=False).hint()
        'Find the smallest value in the matrix, leaving out the diagonal.'
        """
        self._answer(lambda: self._work.enter("hint"))
        return self._work.hint

    def another(self) -> None:
        """Go on to a new problem of the same size and kind, which leans towards the mistakes made.

        Examples
        --------
        >>> w = Worksheet([0, 2, 5, 11], "single", keep=False)
        >>> w.another()
        >>> len(w.data), w.step
        (4, 0)
        """
        self._answer(self._practice.another)

    def start_again(self) -> None:
        """Clear the work on the problem on show.

        Examples
        --------
        >>> w = Worksheet([0, 2], "single", keep=False)
        >>> _ = w.choose("A", "B")
        >>> w.start_again()
        >>> w.is_finished
        False
        """
        self._answer(self._practice.start_again)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the problem on show, unworked, as a page that needs no Python.

        The page checks each entry, gives the hints, has further problems, and keeps the work in
        the student's browser.

        Parameters
        ----------
        path : str or path
            A name that ends in .html.

        Examples
        --------
        >>> Worksheet([0, 2, 5, 11], "single", keep=False).save("sheet.html")  # doctest: +SKIP
        """
        from dendrostep.ui.pages.worksheet import worksheet_page

        write(destination(path, [".html"]), worksheet_page(self._practice))

    @property
    def _work(self) -> Work:
        return self._practice.work

    def _row_of(self, cluster: Any) -> int:
        step = self._work.step
        among = np.arange(len(self.data)) if step.tree.is_divisive else step.nodes
        return int(step.tree.hierarchy.firsts[find_cluster(step, cluster, among)])

    def _answer(self, action: Callable[[], object]) -> str:
        """Unlike a gesture's, an error here goes to the caller."""
        with self._lock:
            self._synced(action)
            self._draw()
            return self._work.reply.text

    def _synced(self, action: Callable[..., object], *args: Any) -> None:
        """Act on the latest work, which may be another view's, and keep the outcome."""
        self._unconfirmed = None
        self._practice.change(lambda: action(*args))

    def _listen(self) -> None:
        practice, panels = self._practice, self._panels
        actions: dict[str, Callable[..., object]] = {
            "pick": lambda *nodes: self._work.point_at(tuple(dict.fromkeys(nodes))),
            "type": self._typed,
            "hint": lambda: self._work.enter("hint"),
            "stop": lambda: self._work.enter("move", None),
            "again": lambda: self._ask_first(practice.start_again, bool(self._work.solved)),
            "given": lambda: self._ask_first(practice.back_to_given, practice.leaving_loses_work),
            "another": lambda: self._ask_first(practice.another, practice.leaving_loses_work),
            "onward": lambda: self._ask_first(practice.another, practice.leaving_loses_work),
            "keep": lambda: None,
        }
        for markup in (self._toolbar, panels.matrix, self._footer):
            self._connect(markup, {name: partial(self._synced, do) for name, do in actions.items()})
        clear = {"clear": lambda: self._synced(self._unconfirmed or actions["keep"])}
        self._connect(self._footer, clear)
        for canvas in (panels.scatter, panels.dendrogram):
            self._connect(canvas.overlay, {"click": canvas.click, "key": canvas.key})

    def _typed(self, merged: int, column: int, text: str) -> None:
        """What was on its way while the table changed may be for a cell that has gone."""
        work = self._work
        if isinstance(work, MergeWork) and merged == work.step.next_node and column in work.blanks:
            work.enter("cell", int(work.tree.hierarchy.firsts[column]), text)

    def _ask_first(self, action: Callable[[], None], loses_work: bool) -> None:
        """The yes is a button of its own, which a double click cannot reach."""
        if loses_work:
            self._unconfirmed = action
        else:
            action()

    def _refused(self, error: InputError) -> None:
        self._work.reply = Reply(error.message)

    def _settings(self) -> dict[str, Any]:
        return {"step": self._work.step.number, "is_finished": self._work.is_finished}

    def _show(self) -> None:
        work, practice, view = self._work, self._practice, view_of(self._work, self._size)
        make_changes(self._arranging(view.arrangement))
        self._panels.switch.html = panel_switch_html(work)
        make_changes(self._panels.drawing(view, scene_of_work(work, view)))
        self._toolbar.html = toolbar_html(work, bool(practice.given and not practice.is_on_given))
        self._footer.html = footer_html(work, practice.trouble, bool(self._unconfirmed))

    def _still(self) -> Still:
        scene = scene_of_work(self._work, view_of(self._work, None))
        assert scene.table is not None
        scene = scene._replace(panels={"matrix": table_picture(scene.table), **scene.panels})
        subject = f"a worksheet on {len(self.data)} items: {scene.narration.status}"
        return Still(subject, sheet_of(scene))
