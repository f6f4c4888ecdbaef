"""What a data object says about itself, as text and as HTML."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from dendrostep.wording import counted, escape, listing, quoted

if TYPE_CHECKING:
    from dendrostep.data.model import Data, Matrix, Points

MOST_COLUMNS = 20
DOMINANT_SHARE, DWARFED = 0.8, 100


class Summary(NamedTuple):
    headline: str
    shares: Sequence[tuple[str, float]]
    """The columns in use, each with its share of the distance."""
    notes: Sequence[str]
    caveats: Sequence[str] = ()
    """What nobody should miss, in a few words each."""
    dominant: Hashable | None = None
    """The column that decides most of the distance, if scaling would change that."""
    hints: Sequence[str] = ()
    """Options worth trying, for someone who writes code."""

    @property
    def line(self) -> str:
        """The summary in one line of text."""
        return "; ".join([self.headline, *self.caveats])

    def plain(self) -> "Summary":
        """The same for someone who writes no code."""
        return self._replace(hints=())

    def folded(self, is_open: bool = False) -> str:
        """The line as HTML, which opens to the whole summary."""
        return (
            f'<details class="dendrostep-reading"{" open" * is_open}><summary style="cursor:'
            f'pointer;display:list-item">{escape(self.line)}</summary>{self._body()}</details>'
        )

    def _largest_shares(self) -> Sequence[tuple[str, float]]:
        if len(self.shares) <= MOST_COLUMNS + 1:
            return self.shares
        largest = sorted(self.shares, key=lambda column: -column[1])
        rest = sum(share for _, share in largest[MOST_COLUMNS:])
        others = (f"{len(largest) - MOST_COLUMNS:,} other columns", rest)
        return [*largest[:MOST_COLUMNS], others]

    def text(self) -> str:
        shares = self._largest_shares()
        width = max((len(name) for name, _ in shares), default=0)
        lines = [f"  {name:<{width}}  {share:6.1%}" for name, share in shares]
        heading = ["Columns used, and their share of the distance:"] if shares else []
        return "\n".join([self.headline, *heading, *lines, *self.notes, *self.hints])

    def html(self) -> str:
        return self._body(f"<b>{escape(self.headline)}</b>")

    def _body(self, heading: str = "") -> str:
        shares = self._largest_shares()
        left = "text-align:left;padding:1px 12px 1px 0;line-height:1.5"
        rows = "".join(
            f'<tr style="background:none"><td style="{left}">{escape(name)}</td>'
            f'<td style="{left};text-align:right">{share:.1%}</td><td style="{left};width:120px">'
            f'<div style="height:8px;width:{share:.1%};background:#4c8fc9"></div></td></tr>'
            for name, share in shares
        )
        table = (
            f'<table style="margin:4px 0;font-size:inherit"><tr style="background:none">'
            f'<th style="{left}">Column used</th>'
            f'<th style="{left}" colspan="2">Share of the distance</th></tr>{rows}</table>'
        )
        notes = "".join(f"<div>{escape(note)}</div>" for note in [*self.notes, *self.hints])
        return (
            '<div class="dendrostep-summary" style="line-height:1.5;overflow-wrap:anywhere">'
            f'{heading}<div style="display:flex;flex-wrap:wrap;align-items:flex-start;gap:0 24px">'
            f'{table if shares else ""}<div style="flex:1 1 320px;margin:4px 0">{notes}</div>'
            "</div></div>"
        )


def _closing_notes(data: "Data") -> list[str]:
    source = [f"Source: {data.source}"] if data.source else []
    return [f"Labels: {listing(data.names)}.", *data.notes, *source]


def _named(columns: list[Any]) -> str:
    """A header speaks for itself, but a column's number does not."""
    noun = "" if isinstance(columns[0], str) else f"column{'s' * (len(columns) > 1)} "
    return noun + listing(columns, 3)


def summary_of_points(data: "Points") -> Summary:
    options = data.layout.options if data.layout else {}
    is_turned = options.get("items") == "columns"
    is_scaled = bool(data.scaling or (is_turned and options.get("scale")))
    shares, notes, caveats, hints, dominant = data.shares, [], [], [], None
    is_raw = not (is_scaled or is_turned) and data.metric not in ("gower", "haversine", "spearman")
    if is_raw and len(shares) > 1 and _is_lopsided(shares):
        dominant = shares.idxmax()
        caveats.append(f"{_named([dominant])} is {_percent(shares.max())} of the distance")
        notes.append(f"Column {quoted(dominant)} decides most of the distance.")
        hints.append("If the columns are in different units, scale=True gives each the same say.")
    # Only the row names go without a header, and nobody expects those to be measured.
    set_aside = {name: why for name, why in data.set_aside.items() if name != ""}
    if unused := [name for name in set_aside if name != data.label_column]:
        caveats.append(f"set aside {_named(unused)}")
    is_numbered = pd.api.types.is_integer_dtype(data.names)
    if is_numbered and str(data.label_column) not in ("None", "", "Unnamed: 0"):
        caveats.append(f"{_named([data.label_column])} labels the rows")
    steps = np.diff(data.unscaled(data.coordinates[:20]), axis=0)
    if len(steps) >= 9 and len(shares) > 1:
        for place in np.flatnonzero(np.isclose(steps, 1).all(axis=0))[:3]:
            name = quoted(data.columns[place])
            hints.append(f"Column {name} counts up in ones. If it is an ID, pass labels={name}.")
    for reason in dict.fromkeys(set_aside.values()):
        columns = [name for name, why in set_aside.items() if why == reason]
        notes.append(f"Set aside ({reason}): {listing(columns, 30)}.")
    if "categories" in data.set_aside.values() and not is_turned and data.metric != "gower":
        hints.append("metric='gower' measures categories together with numbers.")
    if ordered := [data.columns[p] for p, c in data.categories.items() if c.kind == "ordinal"]:
        notes.append(f"The categories count by their order in {listing(ordered)}.")
    if lopsided := [data.columns[p] for p, c in data.categories.items() if c.kind == "asymmetric"]:
        notes.append(f"Two rows are no more alike for both being False in {listing(lopsided)}.")
    if data.has_gaps:
        gaps = counted(int(np.isnan(data.coordinates).sum()), "gap")
        caveats.append(gaps)
        notes.append(f"With {gaps}, each two items are compared on what both have.")
    if data.dropped:
        rows = counted(len(data.dropped), "incomplete row")
        caveats.append(f"left out {rows}")
        which = listing(data.dropped, 30)
        lines = data.layout.lines if data.layout and data.label_column is None else None
        if lines is not None and data.kept is not None:
            lines = np.delete(lines, data.kept)
            which = f"line{'s' * (len(lines) > 1)} {listing(lines, 30)}"
        notes.append(f"Left out {rows}: {which}.")
    if data.layout and data.layout.passed_over:
        caveats.append(f"passed over {counted(len(data.layout.passed_over), 'line')}")
    if data.layout and data.layout.totals:
        caveats.append(f"left out {listing(list(data.layout.totals.values()), 3)}")
    item, other = ("column", "row") if is_turned else ("row", "column")
    size = f"{counted(len(data), item)}, {counted(len(shares), other)}"
    return Summary(
        f"{size}, {data.unit}{', scaled' * is_scaled}",
        [] if is_turned else [(str(name), share) for name, share in shares.items()],
        [*notes, *_closing_notes(data)],
        caveats,
        dominant,
        hints,
    )


def _is_lopsided(shares: "pd.Series[float]") -> bool:
    """Whether one column has nearly all the say, or most of it while the typical one has none."""
    largest = shares.max()
    return bool(largest > DOMINANT_SHARE or largest > max(0.5, DWARFED * shares.median()))


def _percent(share: float) -> str:
    """With enough digits to show that the other columns have some say."""
    return "over 99.99%" if share > 0.9999 else f"{share:.{2 if share > 0.99 else 0}%}"


def summary_of_matrix(data: "Matrix") -> Summary:
    first = "largest" if data.is_similarity else "smallest"
    headline = f"{counted(len(data), 'item')}, {data.unit} matrix: the {first} merges first"
    return Summary(headline, (), _closing_notes(data))
