"""What the learning platforms share: a problem as HTML with no style sheet, and XML elements."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from xml.etree import ElementTree

import numpy as np

from dendrostep import html
from dendrostep.figures.export import picture_file
from dendrostep.html import Html, tag
from dendrostep.problems.kinds.base import Problem, method_in_task
from dendrostep.problems.pages.blocks import (
    Beside,
    Block,
    Figure,
    Flow,
    Paragraph,
    PrintedTable,
)
from dendrostep.problems.pages.exhibits import answer_table
from dendrostep.wording import capitalised, printable

Attach = Callable[[bytes], str]
"""Stores a PNG with the question, and gives its address."""

NUMBER_NOTATION = "Write a number with a decimal point, as in 5.25: not 5,25 or 21/4."
CELL_STYLE = "border:1px solid #999;padding:4px 8px;text-align:right"


def platform_html(blocks: Iterable[Block], attach: Attach) -> Html:
    return html.join(_platform_block(block, attach) for block in blocks)


def _platform_block(block: Block, attach: Attach) -> Html:
    match block:
        case Paragraph(words):
            return tag("p", words)
        case PrintedTable(columns, rows, _, caption):
            cells = [(row.heading, [cell.words for cell in row.cells]) for row in rows]
            return platform_table(columns, cells, caption)
        case Figure(picture, description):
            source = attach(picture_file(picture, ".png", description))  # they may refuse SVG
            return tag("img", src=source, alt=description, width=round(1.2 * picture.width))
        case Beside(left, right):
            return platform_html([*right, *filter(None, [left])], attach)
        case Flow(blocks):
            return tag("p", platform_html(blocks, attach))


def platform_table(
    columns: Sequence[str], rows: Iterable[tuple[str, Sequence[str]]], caption: str = ""
) -> Html:
    cell = partial(tag, style=CELL_STYLE)
    table = html.table(
        (cell("th", column, scope="col") for column in columns),
        (
            html.row(cell("th", name, scope="row"), *(cell("td", one) for one in cells))
            for name, cells in rows
        ),
        style="border-collapse:collapse;margin-bottom:1em",
    )
    return html.join(caption and tag("p", tag("strong", caption)), table)


def answer_feedback(problem: Problem) -> Html:
    """The right answer, for a student who has finished."""
    blocks: list[Block] = [Paragraph(problem.conclusion)] if problem.conclusion else []
    blocks += [answer_table(t, capitalised(method_in_task(t.method))) for t in problem.answer_trees]
    return platform_html(blocks, attach=lambda _: "")


def decimal_text(value: float) -> str:
    """With a point and no exponent, whatever the platform's language."""
    return np.format_float_positional(value, 7, fractional=False, trim="-")


def element(
    name: str, /, *content: ElementTree.Element | str, **attributes: str
) -> ElementTree.Element:
    """An attribute that is a word of Python's takes a trailing underscore."""
    made = ElementTree.Element(name, {k.rstrip("_"): printable(v) for k, v in attributes.items()})
    made.text = printable("".join(part for part in content if isinstance(part, str))) or None
    made.extend([part for part in content if not isinstance(part, str)])
    return made


def xml_file(root: ElementTree.Element) -> bytes:
    ElementTree.indent(root)
    return ElementTree.tostring(root, "UTF-8", xml_declaration=True)
