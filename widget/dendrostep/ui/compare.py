"""The widget that sets several methods side by side."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

import ipywidgets
import pandas as pd

from dendrostep.analysis import cluster_each, methods_left_out
from dendrostep.engine import MethodLike, method_name
from dendrostep.figures.export import STILLS, picture_file
from dendrostep.html import resource
from dendrostep.reading import as_data, with_table_options
from dendrostep.scene.picture import Picture
from dendrostep.scene.sheet import comparison_sheet
from dendrostep.storage import destination, write
from dendrostep.tree import Tree
from dendrostep.ui.display import Still
from dendrostep.ui.lineup import Lineup, footer_html, grid_columns, method_switch_html, toolbar_html
from dendrostep.ui.parts import (
    Canvas,
    Markup,
    Root,
    Setting,
    make_changes,
)
from dendrostep.wording import counted, sentence_list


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
        self._lineup = lineup = Lineup(self.trees, self.left_out)
        if k is not None:
            lineup.use(k)
        self.first_disagreement = lineup.first_disagreement

        self._toolbar, self._footer = Markup("toolbar"), Markup("footer")
        self._canvases = {name: Canvas("column") for name in self.trees}
        panels = [Markup("switch", html=method_switch_html(lineup)), *self._canvases.values()]
        self._grid = ipywidgets.Box(panels, _dom_classes=["dendrostep-panels"])
        self._connect(self._toolbar, lineup.actions())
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
        return self._lineup.scores.copy()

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
        if path.suffix.lower() == ".html":
            write(path, compare_page(self._lineup))
        else:
            sheet, description = self._sheet()
            write(path, picture_file(sheet, path.suffix, description))

    def _sheet(self) -> tuple[Picture, str]:
        with self._lock:
            k, scores, scene = self._lineup.k, self._lineup.scores, self._lineup.scene()
        methods = sentence_list([*map(method_name, self.trees)], most=10)
        return comparison_sheet(scene, scores), f"{counted(k, 'cluster')} by {methods}"

    def _still(self) -> Still:
        sheet, description = self._sheet()
        data = next(iter(self.trees.values())).data
        return Still(f"{description}, on {data.summary.headline}", sheet)

    def _settings(self) -> dict[str, Any]:
        return {"k": self._lineup.k}

    def _change(self, name: str, value: Any) -> None:
        self._lineup.use(value)

    def _show(self) -> None:
        lineup, scene = self._lineup, self._lineup.scene(self._size)
        arrangement = lineup.arrangement(self._size)
        make_changes(self._arranging(arrangement))
        self._grid.layout.grid_template_columns = grid_columns(arrangement)
        for name, picture in scene.panels.items():
            make_changes(self._canvases[name].drawing(picture, arrangement.zoom))
        self._footer.html = footer_html(lineup, scene)
        self._toolbar.html = toolbar_html(lineup)
