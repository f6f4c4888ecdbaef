"""The boxes in which verdicts, hints and solutions appear."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from dendrostep.html import Html, join, tag

# Tints over the page's own background, so that they suit light and dark themes.
COLOURS = {
    "right": "#009e73",
    "unfinished": "#b07d00",
    "wrong": "#d55e00",
    "not attempted": "#8a8a8a",
    "help": "#3d8fd1",
}


class Line(NamedTuple):
    """Text with a link in it."""

    before: str
    link: str
    address: str
    after: str = ""

    def __str__(self) -> str:
        return self.before + self.link + self.after

    def html(self) -> Html:
        link = tag("a", self.link, href=quote(self.address, safe="#:,?"))
        return join(_html(self.before), link, _html(self.after))


@dataclass(frozen=True, repr=False)
class Note:
    """All text is shown as text, except that `backticks` mark code."""

    kind: str
    title: str
    lines: tuple[str | Line, ...] = ()
    code: str = ""
    folds: tuple[tuple[str, str], ...] = ()
    """Titled texts that open on a click, each inside the one before."""

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.title, *map(str, self.lines), self.code]))

    def _repr_html_(self) -> Html:
        folded = None
        for title, text in reversed(self.folds):
            summary = tag("summary", title, style="cursor:pointer")
            folded = tag("details", summary, _html(text), folded, style="margin-top:4px")
        colour = COLOURS[self.kind]
        return tag(
            "div.dendrostep-note.tex2jax_ignore.mathjax_ignore",
            tag("b", self.title),
            [(tag("br") if len(self.lines) > 1 else " ", _html(line)) for line in self.lines],
            self.code and tag("pre", self.code, style="margin:6px 0;background:none"),
            folded,
            style=f"padding:8px 12px;border-left:4px solid {colour};background:{colour}1f;"
            "overflow-wrap:anywhere",
        )


def _html(text: str | Line) -> Html:
    if isinstance(text, Line):
        return text.html()
    parts = re.split(r"`([^`]+)`", text)  # every second part was between backticks
    return join(tag("code", part) if place % 2 else part for place, part in enumerate(parts))
