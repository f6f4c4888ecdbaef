"""The widget that sets several methods side by side."""

from collections.abc import Iterable, Mapping
from html import escape
from importlib.resources import files
from os import PathLike
from typing import Any

import ipywidgets
import pandas as pd

from dendrostep.analysis import agreement, cluster_each, first_disagreement, methods_left_out
from dendrostep.engine import MethodLike, method_name
from dendrostep.errors import whole_number
from dendrostep.figures.export import STILLS, picture_file
from dendrostep.figures.svg import picture_svg
from dendrostep.reading import as_data, with_table_options
from dendrostep.scene.comparison import Comparison, columns_for
from dendrostep.scene.picture import Picture
from dendrostep.scene.sheet import comparison_sheet, score_text
from dendrostep.storage import destination, write
from dendrostep.tree import Tree
from dendrostep.ui.display import svg_image
from dendrostep.ui.parts import (
    Actions,
    Button,
    Canvas,
    Markup,
    Root,
    Setting,
    group_html,
    make_changes,
    narration_html,
    slider_html,
    styled,
)
from dendrostep.wording import counted, sentence_list

FEWER = Button("back", "", "One cluster fewer", icon="M0 5h12v2H0z")
MORE = Button("next", "", "One cluster more", icon="M0 5h5V0h2v5h5v2H7v5H5V7H0z")
JUMP = Button("disagree", "First disagreement", "The fewest clusters at which they differ")


class Lineup:
    """The state of a `Compare`. There are no widgets here."""

    def __init__(self, trees: Mapping[str, Tree], left_out: Mapping[str, str]) -> None:
        self.trees, self.comparison = trees, Comparison(trees, left_out)
        self.counts = range(1, self.comparison.most_clusters + 1)
        self.k = self.comparison.suggested_k

    def use(self, k: Any) -> None:
        self.k = whole_number(k, "k", self.counts[0], self.counts[-1])

    def go_to(self, k: int) -> None:
        """A button stops at either end, where a wrong value from Python is refused."""
        self.k = min(max(k, self.counts[0]), self.counts[-1])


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
        self.first_disagreement = first_disagreement(self.trees, lineup.counts[-1])

        self._toolbar, self._footer = Markup("toolbar"), Markup("footer")
        self._canvases = {name: Canvas("column") for name in self.trees}
        self._grid = styled(ipywidgets.Box(list(self._canvases.values())), "columns")
        actions: Actions = {
            "slide": lineup.go_to,
            "back": lambda: lineup.go_to(lineup.k - 1),
            "next": lambda: lineup.go_to(lineup.k + 1),
            "disagree": lambda: lineup.go_to(self.first_disagreement or lineup.k),
        }
        self._connect(self._toolbar, actions)
        rows = self._toolbar, self._grid, self._footer, Markup("about", html=read.summary.folded())
        sheet = files(__package__).joinpath("compare.css").read_text("utf-8")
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
        return agreement(self.trees, self._lineup.k)

    def save(self, path: str | PathLike[str]) -> None:
        """Write what is on show to a file, with the table of agreement.

        Parameters
        ----------
        path : str or path
            A name that ends in .png, .svg or .pdf.

        Examples
        --------
        >>> c = Compare([0, 1, 10, 11], k=2)
        >>> c.save("methods.pdf")  # doctest: +SKIP
        >>> c.close()
        """
        path = destination(path, STILLS)
        sheet, description = self._still()
        write(path, picture_file(sheet, path.suffix, description))

    def _still(self) -> tuple[Picture, str]:
        with self._lock:
            k, scores = self._lineup.k, self.agreement
            scene = self._lineup.comparison.scene(k, scores)
        methods = sentence_list([*map(method_name, self.trees)], most=10)
        return comparison_sheet(scene, scores), f"{counted(k, 'cluster')} by {methods}"

    def _still_html(self) -> str:
        sheet, description = self._still()
        return svg_image(picture_svg(sheet, description), description)

    def _settings(self) -> dict[str, Any]:
        return {"k": self._lineup.k}

    def _change(self, name: str, value: Any) -> None:
        self._lineup.use(value)

    def _show(self) -> None:
        lineup, scores = self._lineup, self.agreement
        size, in_a_row, zoom = columns_for(len(self.trees), self._size)
        self._scene = scene = lineup.comparison.scene(lineup.k, scores, self._size)
        make_changes(self._zooming(zoom))
        width = f"minmax(0, {size.width * zoom:.0f}px)"
        self._grid.layout.grid_template_columns = f"repeat({in_a_row}, {width})"
        for name, picture in scene.panels.items():
            make_changes(self._canvases[name].drawing(picture, zoom))
        self._footer.html = narration_html(scene.narration._asdict()) + _agreement_html(scores)
        self._toolbar.html = (
            '<span aria-hidden="true">Clusters</span>'
            + slider_html("slide", "Clusters", lineup.counts, lineup.k, scene.narration.status)
            + f'<span class="dendrostep-count" aria-hidden="true">{lineup.k}</span>'
            + group_html([FEWER, MORE])
            + group_html([JUMP] if self.first_disagreement else [])
        )


def _agreement_html(scores: pd.DataFrame) -> str:
    """The upper triangle, since the rest repeats it."""
    names = [escape(method_name(name)) for name in scores.index]
    if len(names) < 2:
        return ""
    rows = ["".join(f'<th scope="col">{name}</th>' for name in ["Agreement", *names[1:]])]
    for row, name in enumerate(names[:-1]):
        cells = [
            f'<td style="--score:{max(score, 0):.2f}">{score_text(score)}</td>'
            for score in scores.iloc[row, row + 1 :]
        ]
        rows.append(f'<th scope="row">{name}</th>{"<td></td>" * row}{"".join(cells)}')
    return (
        '<div class="dendrostep-agreement" role="group" tabindex="0" aria-label="Agreement">'
        f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table></div>"
    )
