"""What the learning platforms share: a problem as HTML with no style sheet, and XML elements."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from xml.etree import ElementTree

from dendrostep.problems.kinds.base import Problem, method_in_task
from dendrostep.problems.pages.blocks import (
    Beside,
    Block,
    Flow,
    Paragraph,
    PrintedTable,
    Sketch,
)
from dendrostep.problems.pages.exhibits import answer_table
from dendrostep.problems.pages.sketches import sketch_png
from dendrostep.wording import capitalised, printable

Attach = Callable[[bytes], str]
"""Stores a PNG with the question, and gives its address."""

CELL_STYLE = "border:1px solid #999;padding:4px 8px;text-align:right"
PIXELS_PER_POINT = 1.6


def platform_html(blocks: Iterable[Block], attach: Attach) -> str:
    return "".join(_platform_block(block, attach) for block in blocks)


def _platform_block(block: Block, attach: Attach) -> str:
    match block:
        case Paragraph(words):
            return f"<p>{escape(words, quote=False)}</p>"
        case PrintedTable(columns, rows, _, caption):
            cells = [(row.heading, [escape(cell.words) for cell in row.cells]) for row in rows]
            return platform_table(columns, cells, caption)
        case Sketch(width, height):
            size = (
                f'width="{width * PIXELS_PER_POINT:.0f}" height="{height * PIXELS_PER_POINT:.0f}"'
            )
            source = attach(sketch_png(block))
            return f'<img src="{source}" alt="{escape(block.description)}" {size}> '
        case Beside(left, right):
            return platform_html([*right, *filter(None, [left])], attach)
        case Flow(blocks):
            return f"<p>{platform_html(blocks, attach)}</p>"


def platform_table(
    columns: Sequence[str], rows: Iterable[tuple[str, Sequence[str]]], caption: str = ""
) -> str:
    """The cells are HTML already. The headings are text."""

    def heading(words: str, scope: str) -> str:
        return f'<th scope="{scope}" style="{CELL_STYLE}">{escape(words)}</th>'

    lines = ["".join(heading(column, "col") for column in columns)]
    for name, cells in rows:
        line = "".join(f'<td style="{CELL_STYLE}">{cell}</td>' for cell in cells)
        lines.append(heading(name, "row") + line)
    title = caption and f"<p><strong>{escape(caption)}</strong></p>"
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'{title}<table style="border-collapse:collapse;margin-bottom:1em">{body}</table>'


def answer_feedback(problem: Problem) -> str:
    """The right answer, for a student who has finished."""
    blocks: list[Block] = [Paragraph(problem.conclusion)] if problem.conclusion else []
    blocks += [answer_table(t, capitalised(method_in_task(t.method))) for t in problem.trees]
    return platform_html(blocks, attach=lambda _: "")


def decimal_text(value: float) -> str:
    """With a point and no exponent, whatever the platform's language."""
    return f"{value:.4f}".rstrip("0").rstrip(".")


def element(
    tag: str, *content: ElementTree.Element | str, **attributes: str
) -> ElementTree.Element:
    """An attribute that is a word of Python's takes a trailing underscore."""
    made = ElementTree.Element(tag, {k.rstrip("_"): printable(v) for k, v in attributes.items()})
    made.text = printable("".join(part for part in content if isinstance(part, str))) or None
    made.extend([part for part in content if not isinstance(part, str)])
    return made


def xml_file(root: ElementTree.Element) -> bytes:
    ElementTree.indent(root)
    return ElementTree.tostring(root, "UTF-8", xml_declaration=True)
