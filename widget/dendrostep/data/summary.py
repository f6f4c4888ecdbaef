"""What a data object says about itself, as text and as HTML."""

from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from dendrostep.html import Html, row, table, tag
from dendrostep.wording import counted, listing, quoted

if TYPE_CHECKING:
    from dendrostep.data.model import Data, Matrix, Points

MOST_COLUMNS = 20
DOMINANT_SHARE, DWARFED = 0.8, 100
# Styles are inline, as a notebook may show a summary with no style sheet of ours.
CELL = "text-align:left;padding:1px 12px 1px 0;line-height:1.5"
PLAIN_ROW = "background:none"
SIDE_BY_SIDE = "display:flex;flex-wrap:wrap;align-items:flex-start;gap:0 24px"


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

    def folded(self, is_open: bool = False) -> Html:
        """The line as HTML, which opens to the whole summary."""
        line = tag("summary", self.line, style="cursor:pointer;display:list-item")
        return tag("details.dendrostep-reading", line, self._body(), open=is_open)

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

    def html(self) -> Html:
        return self._body(tag("b", self.headline))

    def _body(self, heading: Html | None = None) -> Html:
        lines = [tag("div", note) for note in [*self.notes, *self.hints]]
        notes = tag("div", lines, style="flex:1 1 320px;margin:4px 0")
        shares = _shares_table(self._largest_shares()) if self.shares else None
        parts = tag("div", shares, notes, style=SIDE_BY_SIDE)
        return tag(
            "div.dendrostep-summary", heading, parts, style="line-height:1.5;overflow-wrap:anywhere"
        )


def _shares_table(shares: Sequence[tuple[str, float]]) -> Html:
    def line(name: str, share: float) -> Html:
        bar = tag("div", style=f"height:8px;width:{share:.1%};background:#4c8fc9")
        return row(
            tag("td", name, style=CELL),
            tag("td", f"{share:.1%}", style=f"{CELL};text-align:right"),
            tag("td", bar, style=f"{CELL};width:120px"),
            style=PLAIN_ROW,
        )

    headings = [
        tag("th", "Column used", style=CELL),
        tag("th", "Share of the distance", style=CELL, colspan=2),
    ]
    return table(headings, [line(*pair) for pair in shares], style="margin:4px 0;font-size:inherit")


def _closing_notes(data: "Data") -> list[str]:
    source = [f"Source: {data.source}"] if data.source else []
    return [f"Labels: {listing(data.names)}.", *data.notes, *source]


def _named(columns: list[Any]) -> str:
    """A header speaks for itself, but a column's number does not."""
    noun = "" if isinstance(columns[0], str) else f"column{'s' * (len(columns) > 1)} "
    return noun + listing(columns, 3)


class Remark(NamedTuple):
    """One fact about the data, in the words of each part of a `Summary` that tells it."""

    note: str = ""
    caveat: str = ""
    hint: str = ""


def summary_of_points(data: "Points") -> Summary:
    options = data.layout.options if data.layout else {}
    is_turned = options.get("items") == "columns"
    is_scaled = bool(data.scaling or (is_turned and options.get("scale")))
    has_shares = not is_turned and data.metric != "custom"
    shares: Any = data.shares if has_shares else pd.Series([], dtype=float)
    is_raw = not is_scaled and data.metric not in ("gower", "haversine", "spearman")
    dominant = shares.idxmax() if is_raw and _is_lopsided(shares) else None
    remarks = [*_on_shares(shares, dominant), *_on_unused(data), *_on_used(data), *_on_rows(data)]
    notes, caveats, hints = zip(Remark(), *remarks, strict=True)
    item, other = ("column", "row") if is_turned else ("row", "column")
    size = f"{counted(len(data), item)}, {counted(len(data.columns), other)}"
    return Summary(
        f"{size}, {data.unit}{', scaled' * is_scaled}",
        [(str(name), share) for name, share in shares.items()],
        [*filter(None, notes), *_closing_notes(data)],
        [*filter(None, caveats)],
        dominant,
        [*filter(None, hints)],
    )


def _on_shares(shares: "pd.Series[float]", dominant: Hashable | None) -> Iterator[Remark]:
    if dominant is not None:
        yield Remark(
            f"Column {quoted(dominant)} decides most of the distance.",
            f"{_named([dominant])} is {_percent(shares.max())} of the distance",
            "If the columns are in different units, scale=True gives each the same say.",
        )


def _on_unused(data: "Points") -> Iterator[Remark]:
    # Only the row names go without a header, and nobody expects those to be measured.
    set_aside = {name: why for name, why in data.set_aside.items() if name != ""}
    if unused := [name for name in set_aside if name != data.label_column]:
        yield Remark(caveat=f"set aside {_named(unused)}")
    is_numbered = pd.api.types.is_integer_dtype(data.names)
    if is_numbered and str(data.label_column) not in ("None", "", "Unnamed: 0"):
        yield Remark(caveat=f"{_named([data.label_column])} labels the rows")
    for reason in dict.fromkeys(set_aside.values()):
        columns = [name for name, why in set_aside.items() if why == reason]
        yield Remark(f"Set aside ({reason}): {listing(columns, 30)}.")
    may_mix = "categories" in set_aside.values() and data.metric != "gower"
    if may_mix and not (data.layout and data.layout.options.get("items") == "columns"):
        yield Remark(hint="metric='gower' measures categories together with numbers.")


def _on_used(data: "Points") -> Iterator[Remark]:
    if data.metric == "custom":
        yield Remark(f"Columns used: {listing(data.columns, MOST_COLUMNS)}.")
    if ordered := [data.columns[p] for p, c in data.categories.items() if c.kind == "ordinal"]:
        yield Remark(f"The categories count by their order in {listing(ordered)}.")
    if lopsided := [data.columns[p] for p, c in data.categories.items() if c.kind == "asymmetric"]:
        yield Remark(f"Two rows are no more alike for both being False in {listing(lopsided)}.")


def _on_rows(data: "Points") -> Iterator[Remark]:
    if data.has_gaps:
        gaps = counted(int(np.isnan(data.coordinates).sum()), "gap")
        yield Remark(f"With {gaps}, each two items are compared on what both have.", gaps)
    if data.dropped:
        rows, which = counted(len(data.dropped), "incomplete row"), listing(data.dropped, 30)
        lines = data.layout.lines if data.layout and data.label_column is None else None
        if lines is not None and data.kept is not None:
            lines = np.delete(lines, data.kept)
            which = f"line{'s' * (len(lines) > 1)} {listing(lines, 30)}"
        yield Remark(f"Left out {rows}: {which}.", f"left out {rows}")
    if data.layout and data.layout.passed_over:
        yield Remark(caveat=f"passed over {counted(len(data.layout.passed_over), 'line')}")
    if data.layout and data.layout.totals:
        yield Remark(caveat=f"left out {listing(list(data.layout.totals.values()), 3)}")


def _is_lopsided(shares: "pd.Series[float]") -> bool:
    """Whether one column has nearly all the say, or most of it while the typical one has none."""
    largest = shares.max() if len(shares) > 1 else 0
    return bool(largest > DOMINANT_SHARE or largest > max(0.5, DWARFED * shares.median()))


def _percent(share: float) -> str:
    """With enough digits to show that the other columns have some say."""
    return "over 99.99%" if share > 0.9999 else f"{share:.{2 if share > 0.99 else 0}%}"


def summary_of_matrix(data: "Matrix") -> Summary:
    first = "largest" if data.is_similarity else "smallest"
    headline = f"{counted(len(data), 'item')}, {data.unit} matrix: the {first} merges first"
    return Summary(headline, (), _closing_notes(data))
