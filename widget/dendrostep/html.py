"""The one way to write HTML and SVG. Every string is escaped, unless it is `Html`."""

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from importlib.resources import files
from typing import Any

VOID = {"br", "col", "hr", "img", "input", "link", "meta"}
TEXT_ONLY = {"option", "text", "textarea", "title", "tspan"}
"""These elements cannot hold a `<span>`."""
OPENING, CLOSING = '<!DOCTYPE html>\n<html lang="en">', "</html>\n"

_MATHS = re.compile(r"[$\\]")


class Html(str):
    """Finished markup. Joining or formatting it gives a plain string, which is escaped again."""

    __slots__ = ()


def join(*children: Any) -> Html:
    """Text, numbers, `Html` and iterables of them, in a row. None and False add nothing.

    >>> print(join("a < b", [tag("br"), 2], None))
    a &lt; b<br>2
    """
    return Html(_content(children, True))


def tag(selector: str, /, *children: Any, **attributes: Any) -> Html:
    """An element, named as in CSS. `data_x` is `data-x`, and `class_` adds classes.

    An attribute that is None or False is left out, and one that is True has no value.

    >>> print(tag("p.note", "R&D", data_step=2, hidden=True, title=None))
    <p class="note" data-step="2" hidden>R&amp;D</p>
    """
    name, *classes = selector.split(".")
    if more := attributes.pop("class_", None):
        classes.append(more)
    opening = f'{name} class="{_attribute(" ".join(classes))}"' if classes else name
    for key, value in attributes.items():
        if value is not None and value is not False:
            opening += f" {key.rstrip('_').replace('_', '-')}"
            opening += "" if value is True else f'="{_attribute(value)}"'
    if name in VOID:
        return Html(f"<{opening}>")
    return Html(f"<{opening}>{_content(children, name not in TEXT_ONLY)}</{name}>")


def row(heading: Any, *cells: Any, **attributes: Any) -> Html:
    """A table's row. Its heading and cells are contents, or finished `th` and `td` elements."""
    return tag(
        "tr", _cell("th", heading, "row"), [_cell("td", cell) for cell in cells], **attributes
    )


def table(
    headings: Iterable[Any], rows: Iterable[Html], caption: Any = None, **attributes: Any
) -> Html:
    """Rows made by `row`, under the columns' headings if there are any."""
    head = [_cell("th", heading, "col") for heading in headings]
    return tag(
        "table",
        tag("caption", caption) if caption else None,
        tag("thead", tag("tr", head)) if head else None,
        tag("tbody", rows),
        **attributes,
    )


def style(css: str, **attributes: Any) -> Html:
    """A style sheet of our own: `css` must hold no text of the user's."""
    return tag("style", Html(css), **attributes)


def page(title: str, *body: Any, css: str = "", head: Any = None, **attributes: Any) -> Html:
    """A whole page in the common style, with `css` on top. The attributes are the body's."""
    top = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        style(resource("dendrostep", "page.css") + css),
        head,
    )
    return Html(f"{OPENING}{top}\n{tag('body', *body, **attributes)}{CLOSING}")


@cache
def resource(package: str, *names: str) -> str:
    """The text of style sheets or scripts that ship in a package."""
    return "".join(files(package).joinpath(name).read_text("utf-8") for name in names)


def _cell(name: str, content: Any, scope: str | None = None) -> Html:
    is_cell = isinstance(content, Html) and content[:4] in ("<td>", "<td ", "<th>", "<th ")
    return content if is_cell else tag(name, content, scope=scope)


def _attribute(value: object) -> str:
    # Jupyter looks for formulas in an output's source, attributes and all.
    return escape(str(value)).replace("$", "&#36;").replace("\\", "&#92;")


def _content(child: Any, hides_maths: bool) -> str:
    if isinstance(child, Html):
        return child
    if child is None or child is False:
        return ""
    if isinstance(child, Iterable) and not isinstance(child, str):
        return "".join([_content(each, hides_maths) for each in child])
    text = escape(str(child))
    # MathJax does not look for a formula across tags, so "$5 to $6" stays as it is.
    return _MATHS.sub(r"<span>\g<0></span>", text) if hides_maths else text
