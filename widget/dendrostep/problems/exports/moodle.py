"""Moodle XML: a category for each question, holding its versions as cloze questions."""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from xml.etree.ElementTree import Element

from dendrostep.html import Html, tag
from dendrostep.problems.exports.online import (
    answer_feedback,
    decimal_text,
    element,
    platform_html,
    platform_table,
    xml_file,
)
from dendrostep.problems.kinds.base import Problem
from dendrostep.problems.kinds.blanks import Blank, ChoiceBlank, NumberBlank, PairBlank
from dendrostep.progress import advance

HOW_TO_WRITE = (
    "Write each cluster as its letters in alphabetical order, with a comma between the two: "
    "for example, WZ, XY. Either may come first."
)
BETWEEN_CLUSTERS = (", ", ",", " , ", " ", "+", " + ", "-", " and ")


def moodle_xml(title: str, questions: Sequence[Sequence[Problem]]) -> bytes:
    # A slash parts the levels of a category unless it is doubled. Moodle strips tags from names.
    name = title.replace("<", "‹").replace(">", "›")
    quiz = element("quiz")
    for at, versions in enumerate(questions, 1):
        path = f"$course$/top/ {name.replace('/', '//')} /Question {at}"
        quiz.append(
            element("question", element("category", element("text", path)), type="category")
        )
        for version, problem in enumerate(versions, 1):
            quiz.append(_cloze(f"{name}, question {at}, version {version:03}", problem))
            advance()
    return xml_file(quiz)


def _cloze(name: str, problem: Problem) -> Element:
    files: list[Element] = []

    def attach(png: bytes) -> str:
        file = f"dendrogram-{len(files) + 1}.png"
        content = b64encode(png).decode()
        files.append(element("file", content, name=file, path="/", encoding="base64"))
        return f"@@PLUGINFILE@@/{file}"

    parts, forms = [platform_html(problem.blocks(), attach)], problem.forms()
    asks_for_pairs = isinstance(forms[0].rows[0][1][0], PairBlank)
    parts += [tag("p", HOW_TO_WRITE)] * asks_for_pairs
    for columns, rows, caption in forms:
        columns = [columns[0], "The two clusters", columns[-1]] if asks_for_pairs else columns
        gaps = [
            (step, [Html(_gap(one, len(problem.data))) for one in blanks]) for step, blanks in rows
        ]
        parts.append(platform_table(columns, gaps, caption))
    return element(
        "question",
        element("name", element("text", name)),
        element("questiontext", element("text", *parts), *files, format="html"),
        element("generalfeedback", element("text", answer_feedback(problem)), format="html"),
        type="cloze",
    )


def _gap(blank: Blank, items: int) -> str:
    """A cloze gap, in which Moodle takes the first answer that fits.

    It makes a box as wide as its longest answer, which would give away a cluster's size. So each
    box ends with a wrong answer of one length.
    """
    match blank:
        case PairBlank(a, b):
            answers = [f"={x}{joint}{y}" for joint in BETWEEN_CLUSTERS for x, y in [(a, b), (b, a)]]
            answers.append("%0%" + "-" * (items + max(map(len, BETWEEN_CLUSTERS))))
            return f"{{1:SHORTANSWER:{'~'.join(answers)}}}"
        case NumberBlank(value, margin, mistakes):
            within = decimal_text(margin + 0.0001)  # the value itself is rounded
            answers = [f"={decimal_text(value)}:{within}"]
            answers += [f"%0%{decimal_text(v)}:{within}#{_in_gap(why)}" for v, why in mistakes]
            return f"{{1:NUMERICAL:{'~'.join(answers)}~%0%999999999:0}}"
        case ChoiceBlank(options, right):
            answers = [
                ("=" if at == right else "%0%") + _in_gap(option) + (why and f"#{_in_gap(why)}")
                for at, (option, why) in enumerate(options)
            ]
            return f"{{1:MULTICHOICE:{'~'.join(answers)}}}"


def _in_gap(words: str) -> str:
    """Our own advice holds none of the signs that end a gap or part its answers."""
    assert not re.search(r"[}#~\\]", words), words
    return escape(words, quote=False)
