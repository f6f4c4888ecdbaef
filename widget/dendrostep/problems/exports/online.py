"""What the learning platforms share: a problem as HTML with no style sheet, and XML elements."""

from collections.abc import Callable
from functools import partial
from xml.etree.ElementTree import Element, indent, tostring

import numpy as np

from dendrostep import html
from dendrostep.figures.export import picture_file
from dendrostep.html import Html, tag
from dendrostep.problems.kinds.base import Problem, method_in_task
from dendrostep.problems.pages.blocks import Table
from dendrostep.problems.pages.exhibits import answer_table
from dendrostep.wording import capitalised, printable

Attach = Callable[[bytes], str]
"""Stores a PNG with the question, and gives its address."""

NUMBER_NOTATION = "Write a number with a decimal point, as in 5.25: not 5,25 or 21/4."
CELL_STYLE = "border:1px solid #999;padding:4px 8px;text-align:right"


def statement_html(problem: Problem, attach: Attach) -> Html:
    images = []
    for picture, description in problem.figures:
        source = attach(picture_file(picture, ".png", description))  # they may refuse SVG
        images.append(tag("img", src=source, alt=description, width=round(1.2 * picture.width)))
    given = tag("p", problem.task), platform_table(problem.printed_table)
    return html.join(given, images and tag("p", images))


def platform_table(table: Table) -> Html:
    cell = partial(tag, style=CELL_STYLE)
    headings = (cell("th", column, scope="col") for column in table.columns)
    rows = (
        html.row(cell("th", name, scope="row"), *(cell("td", one.words) for one in cells))
        for name, cells, _ in table.rows
    )
    grid = html.table(headings, rows, style="border-collapse:collapse;margin-bottom:1em")
    return html.join(table.caption and tag("p", tag("strong", table.caption)), grid)


def answer_feedback(problem: Problem) -> Html:
    """The right answer, for a student who has finished."""
    tables = (answer_table(t, capitalised(method_in_task(t.method))) for t in problem.answer_trees)
    return html.join(paragraphs(problem.conclusion), map(platform_table, tables))


def paragraphs(*texts: str) -> Html:
    return html.join(tag("p", text) for text in texts if text)


def decimal_text(value: float) -> str:
    """With a point and no exponent, whatever the platform's language."""
    return np.format_float_positional(value, 7, fractional=False, trim="-")


def element(name: str, /, *content: Element | str, **attributes: str) -> Element:
    """An attribute that is a word of Python's takes a trailing underscore."""
    made = Element(name, {k.rstrip("_"): printable(v) for k, v in attributes.items()})
    made.text = printable("".join(part for part in content if isinstance(part, str))) or None
    made.extend([part for part in content if not isinstance(part, str)])
    return made


def xml_file(root: Element) -> bytes:
    indent(root)
    return tostring(root, "UTF-8", xml_declaration=True)
