"""The widget that sets several methods side by side."""

from collections.abc import Iterable
from html import escape
from os import PathLike
from typing import Any

import ipywidgets as widgets
import pandas as pd
import traitlets

from dendrostep.analysis import agreement, cluster_each, first_disagreement
from dendrostep.engine import MethodLike, method_name
from dendrostep.errors import whole_number
from dendrostep.reading import as_data
from dendrostep.scene.comparison import Comparison
from dendrostep.scene.scene import Scene
from dendrostep.tree import Tree
from dendrostep.ui.canvas import Canvas
from dendrostep.ui.controls import button
from dendrostep.ui.root import Root, Setting, styled, styles


class Compare(Root):
    """Methods side by side, cut into the same number of clusters. `k` is a trait.

    >>> c = Compare([0, 2, 4.1, 6.3, 9], ["single", "complete"], k=2)
    >>> c.trees["complete"].cut(k=c.k).tolist()
    [0, 0, 1, 1, 1]
    >>> c.close()
    """

    k = Setting(1, help="The number of clusters.")

    def __init__(
        self, data: Any, methods: Iterable[MethodLike] | None = None, k: int | None = None
    ) -> None:
        self.trees: dict[str, Tree] = cluster_each(as_data(data), methods)
        self._comparison = Comparison(self.trees)
        k = self._checked(self._comparison.suggested_k if k is None else k)
        self.first_disagreement = first_disagreement(self.trees, self._comparison.most_clusters)
        """The fewest clusters at which the methods differ, or None if they never do."""

        self._canvases = {name: Canvas("column", 200, 350) for name in self.trees}
        self._slider = styled(
            widgets.IntSlider(k, 1, self._comparison.most_clusters, description="Clusters"),
            "slider",
        )
        fewer, more = (
            button("back", "One cluster fewer", icon="minus"),
            button("next", "One cluster more", icon="plus"),
        )
        jump = button("disagree", "The fewest clusters at which they differ", "First disagreement")
        jump.disabled = self.first_disagreement is None
        self._words, self._table = (
            styled(widgets.HTML(), "narration"),
            styled(widgets.HTML(), "agreement"),
        )
        rows = [
            styled(
                widgets.HBox([self._slider, styled(widgets.HBox([fewer, more]), "group"), jump]),
                "toolbar",
            ),
            styled(widgets.HBox([canvas.figure for canvas in self._canvases.values()]), "panels"),
            styled(widgets.HBox([self._words, self._table]), "footer"),
        ]
        super().__init__([styles(), *rows], _dom_classes=["dendrostep", "dendrostep-compare"], k=k)
        self._draw()
        self.observe(lambda _: self._draw(), "k")
        self._slider.observe(lambda change: self._go_to(change.new), "value")
        fewer.on_click(lambda _: self._go_to(self.k - 1))
        more.on_click(lambda _: self._go_to(self.k + 1))
        jump.on_click(lambda _: self._go_to(self.first_disagreement or self.k))

    def __repr__(self) -> str:
        return f"<Compare: {', '.join(self.trees)}, k={self.k}>"

    @property
    def agreement(self) -> pd.DataFrame:
        """The adjusted Rand index of each two methods at `k`: 1 is the same, 0 is as by chance."""
        return agreement(self.trees, self.k)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the present view as .png, .svg or .pdf."""
        from dendrostep.figures.export import save_still

        save_still(path, self._still_scene())

    def _still_scene(self) -> Scene:
        return self._comparison.scene(self.k, self.agreement)

    def _checked(self, k: Any) -> int:
        return whole_number(k, "k", 1, self._comparison.most_clusters)

    @traitlets.validate("k")
    def _validate_k(self, proposal: Any) -> int:
        return self._checked(proposal.value)

    def _go_to(self, k: int) -> None:
        self.k = min(max(k, 1), self._comparison.most_clusters)

    def _draw(self) -> None:
        scores = self.agreement
        self._scene = self._comparison.scene(self.k, scores)
        for name, picture in self._scene.panels.items():
            self._canvases[name].draw_lines(picture)
            self._canvases[name].draw_texts(picture)
        self._slider.value = self.k
        self._table.value = _as_table(scores)
        self._words.value = self._narrated()


def _as_table(scores: pd.DataFrame) -> str:
    """The upper triangle, since the rest repeats it."""
    names = [escape(method_name(name)) for name in scores.index]
    rows = [f"<th>Agreement</th>{''.join(f'<th>{name}</th>' for name in names[1:])}"]
    for row, name in enumerate(names[:-1]):
        cells = [
            f'<td style="--score:{max(score, 0):.2f}">{score:z.2f}</td>'
            for score in scores.iloc[row, row + 1 :]
        ]
        rows.append(f"<th>{name}</th>{'<td></td>' * row}{''.join(cells)}")
    return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>" if len(names) > 1 else ""
