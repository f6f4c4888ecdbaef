"""Exports, read back as their importers read them. The LaTeX tests skip without LaTeX."""

import base64
import csv
import re
import shutil
import subprocess
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import dendrostep as ds
import openpyxl
import pytest
from dendrostep.grading.rules.mistakes import mistaken_answers
from dendrostep.problems import KINDS
from grading.brute_force import steps_of
from PIL import Image
from samples import awkwardly_labelled

CLASS = ['=HYPERLINK("x")', "007", "Zoë 李华 Nguyễn $5_{x}\\ #1 ~^ 50% & [a] <b>\x07"]
TITLE = "Exam 1/2: <i>50%</i> & more"
QTI = {"": "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"}


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    questions = [*KINDS, {"method": "divisive"}, {"method": "ward"}]
    return ds.problem_set(
        tmp_path_factory.mktemp("exam"), CLASS, 5, title=TITLE, questions=questions
    )


def versions(exam):
    return [problem for question in zip(*exam.values(), strict=True) for problem in question]


def gaps(question):
    """Each gap's weight, type and alternatives: (is right, answer, feedback)."""
    found = re.findall(r"\{(\d):([A-Z]+):([^}]*)\}", question.findtext("questiontext/text"))
    alternative = re.compile(r"(=|%0%)([^#]+)#?(.*)")
    return [
        (int(weight), kind, [alternative.fullmatch(one).groups() for one in body.split("~")])
        for weight, kind, body in found
    ]


def first_fitting(gap, number):
    for right, answer, feedback in gap[2]:
        value, margin = map(float, answer.split(":"))
        if abs(number - value) <= margin:
            return right == "=", feedback
    return False, ""


def test_moodles_right_answers_get_full_marks_from_us(exam):
    root = ElementTree.parse(exam.export("exam.xml")).getroot()
    paths = [one.text for one in root.findall("question[@type='category']/category/text")]
    levels = [level.strip().replace("//", "/") for level in re.split("(?<!/)/(?!/)", paths[1])]
    assert levels == ["$course$", "top", "Exam 1/2: ‹i›50%‹/i› & more", "Question 2"]
    assert len(paths) == 9
    for question, problem in zip(root.findall("*[@type='cloze']"), versions(exam), strict=True):
        right = [next(a for mark, a, _ in options if mark == "=") for *_, options in gaps(question)]
        right = [answer.split(":")[0] for answer in right]
        if problem.kind in ("cut", "cophenetic"):
            (answer,) = right
        elif problem.kind == "dendrograms":
            answer = right
            for file in question.findall("questiontext/file"):
                assert f"@@PLUGINFILE@@/{file.get('name')}" in question.findtext(
                    "questiontext/text"
                )
                assert Image.open(BytesIO(base64.b64decode(file.text))).format == "PNG"
        else:
            answer = list(map(", ".join, zip(right[::2], right[1::2], strict=True)))
        assert ds.grade(problem, answer).correct
        assert "<table" in question.findtext("generalfeedback/text")


def test_moodle_has_our_tolerance_and_names_the_mistakes(exam):
    question = ElementTree.parse(exam.export("exam.xml")).find("*[@type='cloze']")
    problem, heights = exam[CLASS[0]][0], gaps(question)[1::2]
    for step, (gap, (a, b, height)) in enumerate(zip(heights, problem.solution, strict=True)):
        for error in (-0.2, -0.045, 0.045, 0.2):
            answer = [*problem.solution[:step], (a, b, height + error)]
            assert (
                first_fitting(gap, height + error)[0] == ds.grade(problem, answer).is_right_so_far
            )
    assert "biology" in first_fitting(heights[-1], height / 2)[1]


def test_moodle_takes_a_pair_in_either_order(exam):
    question = ElementTree.parse(exam.export("exam.xml")).find("*[@type='cloze']")
    a, b = map("".join, exam[CLASS[0]][0].solution[-1][:2])
    accepted = {answer for mark, answer, _ in gaps(question)[-2][2] if mark == "="}
    assert {f"{a}, {b}", f"{b},{a}", f"{b} + {a}", f"{a} ,{b}"} <= accepted
    assert all(
        words in question.findtext("questiontext/text") for words in ("XY, Z", "not 5,25 or 21/4")
    )


def test_the_width_of_moodles_boxes_gives_nothing_away(exam):
    question = ElementTree.parse(exam.export("exam.xml")).find("*[@type='cloze']")
    widths = {
        (kind, max(len(answer.split(":")[0]) for _, answer, _ in options))
        for _, kind, options in gaps(question)
    }
    assert len(widths) == 2


def asked_heights(problem, text):
    """The tree and the step of each height that a Canvas question adds up."""
    asked = re.findall(r"height of (?:merge|split) (\d)(?: by (\w+))?", text)
    trees = {tree.method: tree for tree in problem.trees}
    return [(trees[method or problem.method], int(at) - 1) for at, method in asked]


def test_canvas_gets_a_group_for_each_question_and_one_right_answer_in_each_version(exam):
    package = ZipFile(exam.export("exam.zip"))
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    files = [one.get("href") for one in manifest.findall(".//{*}file")]
    assert sorted(package.namelist()) == sorted([*files, "imsmanifest.xml"])
    quiz = ElementTree.fromstring(package.read(files[0])).find("assessment", QTI)
    settings = ElementTree.fromstring(package.read(files[1]))
    assert quiz.get("title") == settings.findtext("{*}title") == TITLE
    assert settings.get("identifier") == quiz.get("ident")
    groups, items = quiz.findall("section/section", QTI), quiz.findall(".//item", QTI)
    assert [group.findtext(".//selection_number", None, QTI) for group in groups] == ["1"] * 9
    assert len({item.get("ident") for item in items}) == 27
    for item, problem in zip(items, versions(exam), strict=True):
        text = item.findtext("presentation/material/mattext", None, QTI)
        assert set(re.findall(r'FILEBASE\$/([^"]+)', text)) <= set(files)
        shown = {one.get("linkrefid") for one in item.findall(".//displayfeedback", QTI)}
        assert shown == {one.get("ident") for one in item.findall("itemfeedback", QTI)}
        (right,) = item.findall(".//respcondition[setvar]", QTI)
        answer = right.findtext(".//varequal", None, QTI)
        if item.findtext(".//fieldentry", None, QTI) == "multiple_choice_question":
            option = item.findtext(f".//response_label[@ident='{answer}']//mattext", None, QTI)
            assert ds.grade(problem, option).correct
            continue
        assert len(item.findall(".//varequal", QTI)) == 1  # Canvas would take any other as right
        heights = [tree.heights[at] for tree, at in asked_heights(problem, text)]
        true = sum(heights) if heights else problem.solution
        low, high = (float(right.findtext(f".//{end}", None, QTI)) for end in ("vargte", "varlte"))
        assert low < round(true, 2 + (true < 1)) < high and high - low < max(
            0.11 * len(heights), 0.11, true / 50
        )


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
def test_canvas_asks_for_a_number_that_the_common_mistakes_miss(method):
    for seed in range(6):
        p = ds.problem(seed, 6, method)
        prompt, blank = p.sole_blank()
        for _, steps in mistaken_answers(p.trees[0]):
            entered = sum(steps[at][1] for _, at in asked_heights(p, prompt))
            assert all(abs(entered - value) > margin for value, margin in blank.right)


def test_exports_go_under_private_and_name_no_student(exam, tmp_path):
    for name in ("a.xml", "private/a.zip", exam.folder / "private" / "a.tex"):
        assert exam.export(name).parent == exam.folder / "private"
    assert b"Nguy" not in exam.export("a.xml").read_bytes()
    assert r"\best{" not in exam.export("a.tex").read_text("utf-8")
    assert r"\best{" in (exam.folder / "private" / "a-keys.tex").read_text("utf-8")
    for name in ("../handouts/a.xml", tmp_path / "a.xml"):
        with pytest.raises(ds.InputError, match="holds answers"):
            exam.export(name)
    with pytest.raises(ds.InputError, match=r"\.xml, \.zip, \.tex"):
        exam.export("a.pdf")


def test_names_and_answers_stay_text_in_a_gradebook(tmp_path):
    quiz = ds.problem_set(tmp_path, CLASS, n=4)
    answers = dict(zip(CLASS, ["=1+1", steps_of(ds.cluster(quiz["007"])), "@cmd\0"], strict=True))
    book = openpyxl.load_workbook(quiz.gradebook(answers))
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    head, *rows = book["Marks"].values
    rows = [dict(zip(head, row, strict=True)) for row in rows]
    assert [(row["student"], row["score"]) for row in rows[:2]] == [(CLASS[0], 0), ("007", 1)]
    assert rows[0]["answer"] == "=1+1" and book["Steps"].max_row == 10
    with quiz.gradebook(answers, "marks.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["student"] for row in rows[:2]] == [f"'{CLASS[0]}", "007"]
    assert not any(cell.startswith(("=", "@")) for row in rows for cell in row.values())
    assert quiz.gradebook(answers) == tmp_path / "private" / "marks-2.xlsx"


@pytest.mark.latex
@pytest.mark.parametrize("engine", ["pdflatex", "lualatex"])
def test_latex_compiles_with_awkward_names(exam, engine):
    if not (shutil.which(engine) and shutil.which("pdftotext")):
        pytest.skip(f"needs {engine} and pdftotext")
    private = exam.export("exam.tex").parent
    ds.worked_solution(ds.cluster(awkwardly_labelled(), "ward")).save(private / "worked.tex")
    texts = {}
    for name in ("exam", "exam-keys", "worked"):
        command = [engine, "-interaction=batchmode", "-halt-on-error", name]
        subprocess.run(command, cwd=private, check=True, capture_output=True)
        texts[name] = subprocess.check_output(
            ["pdftotext", f"{name}.pdf", "-"], cwd=private
        ).decode()
    assert texts["exam"].count("\f") == texts["exam-keys"].count("\f") == 27
    assert all(part in texts["exam"] for part in ("Zoë", "$5_{x}\\ #1", "50% & [a] <b>", TITLE))
    assert "U+674E" in texts["exam"] if engine == "pdflatex" else "U+" not in texts["exam"]
    assert "$5 and $6" in texts["worked"] and r"$\bad{$" in texts["worked"]
