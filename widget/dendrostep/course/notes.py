"""The boxes in which verdicts, hints and solutions appear."""

import re
from dataclasses import dataclass
from html import escape
from typing import NamedTuple
from urllib.parse import quote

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

    def html(self) -> str:
        link = f'<a href="{quote(self.address, safe="#:,?")}">{escape(self.link)}</a>'
        return _html(self.before) + link + _html(self.after)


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

    def _repr_html_(self) -> str:
        folded = ""
        for title, text in reversed(self.folds):
            folded = (
                '<details style="margin-top:4px"><summary style="cursor:pointer">'
                f"{escape(title)}</summary>{_html(text)}{folded}</details>"
            )
        body = "<br>".join(map(_html, self.lines))
        if self.code:
            body += f'<pre style="margin:6px 0;background:none">{escape(self.code)}</pre>'
        colour = COLOURS[self.kind]
        return (
            '<div class="dendrostep-note tex2jax_ignore mathjax_ignore" style="padding:8px 12px;'
            f'border-left:4px solid {colour};background:{colour}1f;overflow-wrap:anywhere">'
            f"<b>{escape(self.title)}</b>{'<br>' if len(self.lines) > 1 else ' '}{body}{folded}"
            "</div>"
        )


def _html(text: str | Line) -> str:
    if isinstance(text, Line):
        return text.html()
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
