"""The widget that sets several methods side by side."""

from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from os import PathLike
from typing import Any

import ipywidgets
import pandas as pd

from dendrostep.analysis import agreement, cluster_each, first_disagreement, methods_left_out
from dendrostep.engine import MethodLike, method_name
from dendrostep.errors import whole_number
from dendrostep.figures.export import STILLS, picture_file
from dendrostep.html import Html, join, resource, row, table, tag
from dendrostep.reading import as_data, with_table_options
from dendrostep.scene.comparison import Comparison, columns_for
from dendrostep.scene.scene import Scene
from dendrostep.scene.sheet import comparison_sheet, score_text
from dendrostep.scene.sizes import Arrangement, Size
from dendrostep.storage import destination, write
from dendrostep.tree import Tree
from dendrostep.ui.display import Still
from dendrostep.ui.parts import Actions, Button, Markup, Root, Setting, group_html, make_changes
from dendrostep.ui.parts.controls import narration_html, slider_html, switch_html
from dendrostep.ui.parts.panels import Canvas
from dendrostep.wording import capitalised, counted, sentence_list

FEWER = Button("back", "", "One cluster fewer", icon="M0 5h12v2H0z")
MORE = Button("next", "", "One cluster more", icon="M0 5h5V0h2v5h5v2H7v5H5V7H0z")
JUMP = Button("disagree", "First disagreement", "The fewest clusters at which they differ")


@with_table_options
class Compare(Root):
    """Methods side by side, cut into the same number of clusters.

    Parameters
    ----------
    data : table, Points, Matrix or problem
        Anything that `cluster` takes.
    methods : list of str or callables, optional
        Up to ten of "single", "complete", "average", "ward", "divisive", "weighted", "centroid",
        "median" and your own linkage functions. By default the first five, less any that does not
        suit the data or cannot fit in memory.
    k : int, optional
        The number of clusters at the start, up to 200. By default what most methods suggest.
    {table options}

    Attributes
    ----------
    k : int
        The number of clusters. A trait to set, observe or link.
    trees : dict
        Each method's `Tree`, by the method's name.
    left_out : dict
        Why each default method that is not shown was left out, by its name.
    first_disagreement : int or None
        The fewest clusters at which the methods differ, or None if they never do.

    Examples
    --------
    >>> c = Compare([0, 2, 4.1, 6.3, 9], ["single", "complete"], k=2)
    >>> c.trees["complete"].cut(k=c.k).tolist()
    [0, 0, 1, 1, 1]
    >>> c.close()
    """

    k = Setting("The number of clusters.")

    def __init__(
        self,
        data: Any,
        methods: Iterable[MethodLike] | None = None,
        k: int | None = None,
        **options: Any,
    ) -> None:
        read = as_data(data, **options)
        self.left_out = methods_left_out(read) if methods is None else {}
        self.trees: dict[str, Tree] = cluster_each(read, methods, self.left_out)
        self._session = session = CompareSession(self.trees, self.left_out)
        if k is not None:
            self._change("k", k)
        self.first_disagreement = session.first_disagreement

        self._toolbar, self._footer = Markup("toolbar"), Markup("footer")
        self._canvases = {name: Canvas("column") for name in self.trees}
        switch = Markup("switch", html=switch_html(map(capitalised, self.trees)))
        panels = switch, *self._canvases.values()
        self._grid = ipywidgets.Box(panels, _dom_classes=["dendrostep-panels"])
        self._connect(self._toolbar, session.actions())
        rows = self._toolbar, self._grid, self._footer, Markup("about", html=read.summary.folded())
        sheet = resource(__package__, "compare.css")
        super().__init__(rows, "dendrostep", "dendrostep-compare", sheet=sheet)

    def __repr__(self) -> str:
        return f"<Compare: {', '.join(self.trees)}, k={self.k}>"

    @property
    def agreement(self) -> pd.DataFrame:
        """The adjusted Rand index of each two methods at `k`: 1 is the same, 0 is as by chance.

        Examples
        --------
        >>> c = Compare([0, 1, 10, 11], ["single", "ward"], k=2)
        >>> float(c.agreement.loc["single", "ward"])
        1.0
        >>> c.close()
        """
        return self._session.scores.copy()

    def save(self, path: str | PathLike[str]) -> None:
        """Write what is on show to a file, with the table of agreement.

        Parameters
        ----------
        path : str or path
            A .png, .svg or .pdf file is a picture. A .html file is the widget itself, and needs no
            Python.

        Examples
        --------
        >>> c = Compare([0, 1, 10, 11], k=2)
        >>> c.save("methods.pdf")  # doctest: +SKIP
        >>> c.close()
        """
        from dendrostep.ui.pages.compare import compare_page

        path = destination(path, (*STILLS, ".html"))
        with self._lock:
            if path.suffix.lower() == ".html":
                write(path, compare_page(self._session))
            else:
                subject, picture, *_ = self._still()
                assert picture is not None
                write(path, picture_file(picture, path.suffix, subject))

    def _still(self) -> Still:
        session, data = self._session, next(iter(self.trees.values())).data
        methods = sentence_list([*map(method_name, self.trees)], most=10)
        subject = f"{counted(session.k, 'cluster')} by {methods}, on {data.summary.headline}"
        return Still(subject, comparison_sheet(session.scene(), session.scores))

    def _settings(self) -> dict[str, Any]:
        return {"k": self._session.k}

    def _change(self, name: str, value: Any) -> None:
        self._session.k = whole_number(value, "k", 1, self._session.counts[-1])

    def _show(self) -> None:
        session, scene = self._session, self._session.scene(self._size)
        size, in_a_row, zoom = columns_for(len(self.trees), self._size)
        is_tabbed = in_a_row == 1 < len(self.trees)
        make_changes(self._arranging(Arrangement({}, zoom=zoom, is_tabbed=is_tabbed)))
        columns = f"repeat({in_a_row}, minmax(0, {size.width * zoom:.0f}px))"
        self._grid.layout.grid_template_columns = columns
        for name, picture in scene.panels.items():
            make_changes(self._canvases[name].drawing(picture, zoom))
        self._footer.html = footer_html(session, scene)
        self._toolbar.html = toolbar_html(session)


class CompareSession:
    """The state of a `Compare`, which its saved page also uses. There are no widgets here."""

    def __init__(self, trees: Mapping[str, Tree], left_out: Mapping[str, str]) -> None:
        self.trees, self.comparison = trees, Comparison(trees, left_out)
        self.counts = range(1, self.comparison.most_clusters + 1)
        self.k = self.comparison.suggested_k
        self.first_disagreement = first_disagreement(trees, self.counts[-1])
        self._scores_at = lru_cache(1)(partial(agreement, trees))

    @property
    def scores(self) -> pd.DataFrame:
        return self._scores_at(self.k)

    def scene(self, room: Size | None = None) -> Scene:
        return self.comparison.scene(self.k, self.scores, room)

    def go_to(self, k: int) -> None:
        """A button stops at either end, where a wrong value from Python is refused."""
        self.k = min(max(k, 1), self.counts[-1])

    def actions(self) -> Actions:
        return {
            "slide": self.go_to,
            "back": lambda: self.go_to(self.k - 1),
            "next": lambda: self.go_to(self.k + 1),
            "disagree": lambda: self.go_to(self.first_disagreement or self.k),
        }


def toolbar_html(session: CompareSession) -> Html:
    return join(
        tag("span", "Clusters", aria_hidden="true"),
        slider_html("slide", "Clusters", session.counts, session.k, counted(session.k, "cluster")),
        tag("span.dendrostep-count", session.k, aria_hidden="true"),
        group_html([FEWER, MORE]),
        group_html([JUMP] if session.first_disagreement else []),
    )


def footer_html(session: CompareSession, scene: Scene) -> Html:
    scores = len(session.trees) > 1 and _agreement(session.scores)
    return join(narration_html(scene.narration._asdict()), scores)


def _agreement(scores: pd.DataFrame) -> Html:
    """The upper triangle, since the rest repeats it."""

    def shaded(score: float) -> Html:
        return tag("td", score_text(score), style=f"--score:{max(score, 0):.2f}")

    names = [method_name(name) for name in scores.index]
    rows = [
        row(name, *[""] * place, *map(shaded, scores.iloc[place, place + 1 :]))
        for place, name in enumerate(names[:-1])
    ]
    cells = table(["Agreement", *names[1:]], rows)
    return tag("div.dendrostep-agreement", cells, role="group", tabindex=0, aria_label="Agreement")
