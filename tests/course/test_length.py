"""Each lesson fits the 45 minutes that the start page promises.

The yardstick is a plan, not a measurement of students: 100 words a minute for close reading,
2 minutes to make and try a prediction, 3 for an exercise (less for a choice, more for a function)
and 4 for a worksheet. Code that is only run is not counted.
"""

import re

import nbformat
import pytest
from dendrostep.course import notebooks

MOST_MINUTES = 45


def load_of(path):
    """The words, predictions, exercises and worksheets of a lesson."""
    cells = nbformat.read(path, 4).cells
    prose, code = (
        "\n".join(cell.source for cell in cells if cell.cell_type == kind)
        for kind in ("markdown", "code")
    )
    words = [word for word in re.sub(r"</?\w[^>]*>", "", prose).split() if re.search(r"\w", word)]
    counts = prose.count("**Predict.**"), prose.count("### Exercise"), code.count("ds.Worksheet(")
    return len(words), *counts


def minutes(words, predictions, exercises, worksheets):
    return words / 100 + 2 * predictions + 3 * exercises + 4 * worksheets


@pytest.mark.parametrize("path", notebooks.solution_notebooks(), ids=lambda path: path.stem)
def test_a_lesson_fits_its_time(path):
    assert 30 <= minutes(*load_of(path)) <= MOST_MINUTES, load_of(path)


def test_the_teaching_page_gives_each_lessons_points():
    page = (notebooks.folder().parent / "docs" / "teaching.md").read_text("utf-8")
    stated = re.findall(r"^\| \d+\. .* \| (\d+) \|$", page, re.MULTILINE)
    for points, path in zip(stated, notebooks.solution_notebooks(), strict=True):
        assert int(points) == sum(map(int, re.findall(r'"points": (\d+)', path.read_text("utf-8"))))
