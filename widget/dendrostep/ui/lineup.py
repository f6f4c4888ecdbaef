"""A comparison's state, its controls and its footer. There are no widgets here."""

from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

import pandas as pd

from dendrostep.analysis import agreement, first_disagreement
from dendrostep.engine import method_name
from dendrostep.errors import whole_number
from dendrostep.html import Html, join, row, table, tag
from dendrostep.scene.comparison import Comparison, columns_for
from dendrostep.scene.scene import Scene
from dendrostep.scene.sheet import score_text
from dendrostep.scene.sizes import Arrangement, Size
from dendrostep.tree import Tree
from dendrostep.ui.parts import (
    Actions,
    Button,
    group_html,
    narration_html,
    slider_html,
    switch_html,
)
from dendrostep.wording import capitalised, counted

FEWER = Button("back", "", "One cluster fewer", icon="M0 5h12v2H0z")
MORE = Button("next", "", "One cluster more", icon="M0 5h5V0h2v5h5v2H7v5H5V7H0z")
JUMP = Button("disagree", "First disagreement", "The fewest clusters at which they differ")


class Lineup:
    """The state of a `Compare`. There are no widgets here."""

    def __init__(self, trees: Mapping[str, Tree], left_out: Mapping[str, str]) -> None:
        self.trees, self.comparison = trees, Comparison(trees, left_out)
        self.counts = range(1, self.comparison.most_clusters + 1)
        self.k = self.comparison.suggested_k
        self.first_disagreement = first_disagreement(trees, self.counts[-1])
        self._scores_at = lru_cache(1)(partial(agreement, trees))

    def use(self, k: Any) -> None:
        self.k = whole_number(k, "k", self.counts[0], self.counts[-1])

    def go_to(self, k: int) -> None:
        """A button stops at either end, where a wrong value from Python is refused."""
        self.k = min(max(k, self.counts[0]), self.counts[-1])

    def actions(self) -> Actions:
        return {
            "slide": self.go_to,
            "back": lambda: self.go_to(self.k - 1),
            "next": lambda: self.go_to(self.k + 1),
            "disagree": lambda: self.go_to(self.first_disagreement or self.k),
        }

    @property
    def scores(self) -> pd.DataFrame:
        return self._scores_at(self.k)

    def scene(self, room: Size | None = None) -> Scene:
        return self.comparison.scene(self.k, self.scores, room)

    def arrangement(self, room: Size | None = None) -> Arrangement:
        size, in_a_row, zoom = columns_for(len(self.trees), room)
        is_tabbed = in_a_row == 1 < len(self.trees)
        return Arrangement(dict.fromkeys(self.trees, size), in_a_row, zoom, is_tabbed=is_tabbed)


def grid_columns(arrangement: Arrangement) -> str:
    """The panels' `grid-template-columns`."""
    width = next(iter(arrangement.panels.values())).width * arrangement.zoom
    return f"repeat({arrangement.columns}, minmax(0, {width:.0f}px))"


def method_switch_html(lineup: Lineup) -> Html:
    return switch_html(map(capitalised, lineup.trees))


def toolbar_html(lineup: Lineup) -> Html:
    return join(
        tag("span", "Clusters", aria_hidden="true"),
        slider_html("slide", "Clusters", lineup.counts, lineup.k, counted(lineup.k, "cluster")),
        tag("span.dendrostep-count", lineup.k, aria_hidden="true"),
        group_html([FEWER, MORE]),
        group_html([JUMP] if lineup.first_disagreement else []),
    )


def footer_html(lineup: Lineup, scene: Scene) -> Html:
    has_pairs = len(lineup.trees) > 1
    return join(narration_html(scene.narration._asdict()), has_pairs and _agreement(lineup.scores))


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
