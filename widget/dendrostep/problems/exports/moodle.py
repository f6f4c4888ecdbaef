"""Moodle XML: a category for each question, holding its versions as cloze questions."""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from xml.etree.ElementTree import Element

from dendrostep.html import Html
from dendrostep.problems.exports import online
from dendrostep.problems.exports.online import decimal_text, element
from dendrostep.problems.kinds.base import Problem
from dendrostep.problems.kinds.blanks import Blank, ChoiceBlank, NumberBlank, PairBlank
from dendrostep.problems.pages.blocks import Table
from dendrostep.progress import advance

PAIR_NOTATION = (
    "Write the two clusters with a comma between them, as in {}, Z. Either may come first. Keep "
    "each cluster's members in the table's order, and join them as in the example."
)
BETWEEN_CLUSTERS = [f"{a}{sign}{b}" for sign in ",+-" for a in ("", " ") for b in (" ", "")]
BETWEEN_CLUSTERS += [" ", " and "]


def moodle_xml(title: str, questions: Sequence[Sequence[Problem]]) -> bytes:
    # A slash parts the levels of a category unless it is doubled. Moodle strips tags from names.
    name = title.replace("<", "‹").replace(">", "›")
    quiz = element("quiz")
    for at, versions in enumerate(questions, 1):
        path = f"$course$/top/ {name.replace('/', '//')} /Question {at}"
        category = element("category", element("text", path))
        quiz.append(element("question", category, type="category"))
        for version, problem in enumerate(versions, 1):
            quiz.append(_cloze(f"{name}, question {at}, version {version:03}", problem))
            advance()
    return online.xml_file(quiz)


def _cloze(name: str, problem: Problem) -> Element:
    files: list[Element] = []

    def attach(png: bytes) -> str:
        file = f"dendrogram-{len(files) + 1}.png"
        content = b64encode(png).decode()
        files.append(element("file", content, name=file, path="/", encoding="base64"))
        return f"@@PLUGINFILE@@/{file}"

    parts, forms = [online.statement_html(problem, attach)], problem.forms
    _, blanks = forms[0].rows[-1]
    if isinstance(pair := blanks[0], PairBlank):
        example = "X+Y" if "+" in "".join(pair.right[0]) else "XY"
        parts.append(online.paragraphs(PAIR_NOTATION.format(example)))
    parts.append(online.paragraphs(online.NUMBER_NOTATION * isinstance(blanks[-1], NumberBlank)))
    width = sum(len(str(label)) + 1 for label in problem.data.labels)
    for columns, rows, caption in forms:
        if isinstance(pair, PairBlank):
            columns = [columns[0], "The two clusters", columns[-1]]
        gaps = [(step, [Html(_gap(one, width)) for one in blanks]) for step, blanks in rows]
        table = Table.of(columns, gaps, caption=caption * (len(forms) > 1))
        parts.append(online.platform_table(table))
    return element(
        "question",
        element("name", element("text", name)),
        element("questiontext", element("text", *parts), *files, format="html"),
        element("generalfeedback", element("text", online.answer_feedback(problem)), format="html"),
        type="cloze",
    )


def _gap(blank: Blank, width: int) -> str:
    """A cloze gap, in which Moodle takes the first answer that fits.

    It makes a box as wide as its longest answer, which would give away a cluster's size. So each
    box ends with a wrong answer of one length.
    """
    match blank:
        case PairBlank(pairs):
            orders = [order for pair in pairs for order in (pair, pair[::-1])]
            answers = [f"={_in_gap(joint.join(o))}" for joint in BETWEEN_CLUSTERS for o in orders]
            answers = [answer.replace("*", r"\*") for answer in answers]  # or it matches anything
            return f"{{1:SHORTANSWER:{'~'.join(answers)}~%0%{'-' * (width + 5)}}}"
        case NumberBlank(values, mistakes):
            # The margin is a little wider, since the value itself is rounded.
            answers = [f"={decimal_text(v)}:{decimal_text(1.001 * m)}" for v, m in values]
            answers += [
                f"%0%{decimal_text(v)}:{decimal_text(m)}#{_in_gap(why)}" for v, m, why in mistakes
            ]
            return f"{{1:NUMERICAL:{'~'.join(answers)}~%0%999999999:0}}"
        case ChoiceBlank(options, right):
            answers = [
                ("=" if at == right else "%0%") + _in_gap(option) + (why and f"#{_in_gap(why)}")
                for at, (option, why) in enumerate(options)
            ]
            return f"{{1:MULTICHOICE:{'~'.join(answers)}}}"


def _in_gap(words: str) -> str:
    """With an entity for each sign that would end a gap, or part its answers."""
    return re.sub(r"[{}#~\\]", lambda sign: f"&#{ord(sign[0])};", escape(words, quote=False))
