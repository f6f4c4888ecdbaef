import base64
import re
from xml.etree import ElementTree

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.engine.methods import NAMES
from dendrostep.tree import update_of
from dendrostep.wording import number
from scipy.spatial.distance import squareform

BOOK = ds.distances(squareform([2, 6, 10, 9, 5, 9, 8, 4, 5, 3]))


def steps_on(solution):
    sheet = solution._repr_html_().split("</style>")[1]
    sections = ElementTree.fromstring(re.sub("<img [^>]*>", "", sheet)).findall("section")
    return sections[1:-1]


def cells(section, mark=""):
    return [cell.text for cell in section.iter("td") if mark in cell.get("class", "")]


@pytest.mark.parametrize("method", [*NAMES[:-1], np.max])
def test_each_step_has_its_matrix_its_pair_and_its_arithmetic(method):
    tree = ds.cluster(BOOK, method)
    sections = steps_on(ds.worked_solution(tree))
    assert len(sections) == 4
    for at, section in enumerate(sections):
        step = tree.step(at)
        triangle = step.matrix.to_numpy()[np.tril_indices(len(step.clusters), -1)]
        assert list(map(float, cells(section))) == pytest.approx(triangle, abs=1e-3)
        assert list(map(float, cells(section, "best"))) == pytest.approx([step.height], abs=1e-3)
        assert step.arithmetic(*step.pair) in "".join(section.itertext())
        for cell in update_of(tree.state(at)).cells:
            assert cell.sentence in "".join(section.itertext())


def test_a_split_shows_the_figures_behind_each_move():
    first = steps_on(ds.worked_solution(ds.cluster(BOOK, "divisive")))[0]
    assert cells(first, "new")[:5] == ["6.75", "6", "5", "6.5", "6.25"]
    assert cells(first, "new")[5:10] == [None, "5.333", "-1.333", "-4.667", "-3.667"]
    assert cells(first, "best") == ["10", "6.75", "5.333"]


def test_a_chosen_tie_is_followed_and_the_other_is_marked():
    tree = ds.cluster([1, 2, 3], "complete").choose(0, ("B", "C"))
    first = steps_on(ds.worked_solution(tree))[0]
    assert first.findtext("h2") == "Step 1: merge B and C"
    assert cells(first, "tied") == ["1"]


def test_labels_stay_text_in_a_page_that_needs_no_other_file(tmp_path):
    labels = ["<img src=x>", "$5 and $6", r"\(x\)", "北京", "&amp;"]
    tree = ds.cluster(ds.points([0, 1, 3, 7, 15], labels=labels), "average")
    solution = ds.worked_solution(tree)
    names = {"".join(cell.itertext()) for cell in steps_on(solution)[0].iter("th")}
    assert names == {"", *labels}
    page = solution.save(tmp_path / "new" / "worked.html").read_text(encoding="utf-8")
    assert not re.search(r"<script|<link|url\(|https?:|\$5|\\\(", page)
    (picture,) = re.findall('<img [^>]*src="data:image/svg.xml;base64,([^"]+)"', page)
    drawn = "".join(ElementTree.fromstring(base64.b64decode(picture)).itertext())
    assert all(label in drawn for label in labels)


def test_saving_replaces_only_a_worked_solution(tmp_path):
    path = ds.worked_solution(ds.problem(1, 4)).save(tmp_path / "worked.html")
    ward = ds.worked_solution(ds.problem(1, 4, "ward"))
    assert b"Ward" in ward.save(path).read_bytes()
    path.write_text("my notes")
    with pytest.raises(ds.InputError, match="another name"):
        ward.save(path)
    assert path.read_text() == "my notes"
    with pytest.raises(ds.InputError, match="print it"):
        ward.save(tmp_path / "worked.pdf")


def test_refusals():
    with pytest.raises(ds.InputError, match="2 to 15 items"):
        ds.worked_solution(ds.cluster(np.arange(16)))
    with pytest.raises(ds.InputError, match="ds.cluster"):
        ds.worked_solution(BOOK)


@pytest.mark.parametrize("method", NAMES)
def test_every_sum_recomputes_from_the_digits_shown(method):
    points = np.random.default_rng(1).uniform(0, 20, (7, 2))
    text = repr(ds.worked_solution(ds.cluster(points, method)))
    sums = re.findall(r"[=:] ((?:min|max|[\d(√])[-+−×/²√(),. \d]*) = (-?[\d.]*\d)", text)
    assert len(sums) >= 10 and "pull" not in text
    for working, result in sums:
        python = working.translate(str.maketrans({"√": "sqrt", "²": "**2", "×": "*", "−": "-"}))
        assert number(eval(python, {"sqrt": np.sqrt})) == result


def test_saving_as_latex_replaces_only_a_worked_solution(tmp_path):
    solution = ds.worked_solution(ds.problem(1, 4, kind="cut"))
    solution.save(tmp_path / "worked.tex")
    assert "A cut at" in solution.save(tmp_path / "worked.tex").read_text("utf-8")
    (tmp_path / "paper.tex").write_text("mine")
    with pytest.raises(ds.InputError, match="another name"):
        solution.save(tmp_path / "paper.tex")
