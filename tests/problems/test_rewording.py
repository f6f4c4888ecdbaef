"""However a right answer is worded, it gets full marks or needs reading."""

import random
import re

import dendrostep as ds
import pandas as pd
import pytest
from dendrostep.problems import KINDS
from dendrostep.problems.kinds.blanks import on_paper

JOINTS = ["", "", "+", ",", ", ", " ", "-", " and ", " with ", "&", " + "]
BRACKETS = ["{}", "{}", "({})", "{{{}}}", "[{}]"]
BETWEEN = [", ", ",", " ", "; ", "\n", " and ", " | ", "/", " + ", "\t", " - ", ",  ", ". "]
NUMBERS = ["{h}", "{h}", "{comma}", "{h} units", "~{h}", "-{h}", "{h} (not 3)", "{h} = 7/2", "{h}!"]
STEPS = ["{a}{gap}{b}{gap}{h}", "{i}. {a}, {b}: {h}", "{h}: {a}{gap}{b}", "{a} joins {b} at {h}"]
STEPS += ["{a}{b} {h}", "{b} to {a}, {h}", "step {i} {a}{gap}{b} -> {h}", "{a[0]}, {b[0]}, {h}"]
FRAMES = ["{}", "{}", "{}", "Answer: {}", "Q2\n{}", "{}. Height: 7.5", "I think {}", "{}\nA. Ng"]
FRAMES += ["{{{}}}", "({})", "[{}]"]
PLACES = [["1", "2", "3"], ["first", "second", "third"], ["left", "middle", "right"], "abc"]
PLACES += [["I", "II", "III"], ["one", "two", "three"], ["1st", "2nd", "3rd"]]


class Student:
    """Keeps to one random style for a whole answer."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        styles = JOINTS, BRACKETS, BETWEEN, BETWEEN, NUMBERS, STEPS, FRAMES
        self.joint, self.bracket, self.gap, self.end, self.figure, self.step, self.frame = map(
            self.rng.choice, styles
        )

    def shuffled(self, things):
        return self.rng.sample(list(things), len(things))

    def cluster(self, members):
        return self.bracket.format(self.joint.join(self.shuffled(members)))

    def number(self, value):
        return self.figure.format(h=f"{value:.3f}", comma=f"{value:.3f}".replace(".", ","))

    def tree(self, steps):
        lines = [
            self.step.format(
                i=i, a=self.cluster(a), b=self.cluster(b), h=self.number(h), gap=self.gap
            )
            for i, (a, b, h) in enumerate(steps, 1)
        ]
        is_numbered = "{i}" in self.step and self.rng.random() < 0.3
        return self.rng.choice(["\n", "\n", self.end]).join(
            self.shuffled(lines) if is_numbered else lines
        )

    def two_trees(self, solution):
        short = self.rng.choice([str, str, str.title, lambda name: name[:2] + "g"])
        trees = {short(name): self.tree(solution[name]) for name in self.shuffled(solution)}
        form = self.rng.choice(["{0}:\n{1}", "{0} linkage {1}", "{1}\n({0})", "{1}\n", "{1}", None])
        return "\n".join(form.format(*one) for one in trees.items()) if form else trees

    def matches(self, solution):
        pairs = self.shuffled(list(zip(self.rng.choice(PLACES), solution, strict=True)))
        form = self.rng.choice(["{0} {1}", "the {0} is {1}", "{1}: {0}", "dendrogram {0} = {1}"])
        return self.end.join(form.format(*pair) for pair in pairs)

    def answer(self, p):
        write = {
            "cut": lambda cut: self.end.join(map(self.cluster, self.shuffled(cut))),
            "cophenetic": self.number,
            "dendrograms": self.matches,
            "two linkages": self.two_trees,
        }.get(p.kind, self.tree)
        written = write(p.solution)
        if not isinstance(written, str):
            return written
        return self.frame.format(written.lower() if self.rng.random() < 0.1 else written)


def unseen_losses(kind, method, count):
    problems = [ds.problem(seed, 5 + seed % 2, method, kind) for seed in range(4)]
    for seed in range(count):
        p = problems[seed % 4]
        result = ds.grade(p, answer := Student(seed).answer(p))
        if not result.correct and not result.needs_reading:
            yield answer, result.message


@pytest.mark.slow
@pytest.mark.parametrize("method", ["average", "divisive"])
@pytest.mark.parametrize("kind", KINDS)
def test_no_right_answer_loses_marks_unseen(kind, method):
    assert list(unseen_losses(kind, method, 800 if kind == "cut" else 150)) == []


def in_notation(p, solution):
    def tree(steps):
        return "\n".join(f"{'+'.join(a)}, {'+'.join(b)}, {h:.3g}" for a, b, h in steps)

    return {
        "cut": lambda: ", ".join(map("".join, solution)),
        "cophenetic": lambda: f"{solution:.2f}",
        "dendrograms": lambda: ", ".join(f"{at} {name}" for at, name in enumerate(solution, 1)),
        "two linkages": lambda: "\n".join(f"{m}\n{tree(steps)}" for m, steps in solution.items()),
    }.get(p.kind, lambda: tree(solution))()


@pytest.mark.parametrize("kind", KINDS)
def test_an_answer_in_the_printed_notation_needs_no_reading(kind):
    p, *others = (ds.problem(seed, 6, "average", kind) for seed in range(6))
    assert ds.grade(p, in_notation(p, p.solution)).correct
    results = [ds.grade(p, in_notation(p, other.solution)) for other in others]
    assert not all(results)
    assert all("other way round" in one.doubt for one in results if one.needs_reading)


@pytest.mark.parametrize("kind", KINDS)
def test_each_handout_prints_the_notation(kind, tmp_path):
    quiz = ds.problem_set(tmp_path, 1, kind=kind)
    page = (tmp_path / "handouts" / "all.html").read_text("utf-8").replace("&#x27;", "'")
    assert quiz[1].notation in page and re.search(r": \S", quiz[1].notation)


def filled_in(p, joint):
    """The handout's table, with the right answer in it."""
    table = on_paper(p.forms)
    if p.kind == "two linkages":
        cells = [
            [
                cell
                for a, b, h in steps
                for cell in (f"{''.join(a)}{joint}{''.join(b)}", round(h, 2))
            ]
            for steps in zip(*p.solution.values(), strict=True)
        ]
    else:
        cells = {
            "cut": lambda: [[", ".join(map("".join, p.solution))]],
            "cophenetic": lambda: [[round(p.solution, 2)]],
            "dendrograms": lambda: [[name] for name in p.solution],
        }.get(p.kind, lambda: [["".join(a), "".join(b), round(h, 3)] for a, b, h in p.solution])()
    rows = [[row.heading, *line] for row, line in zip(table.rows, cells, strict=True)]
    return pd.DataFrame(rows, columns=table.columns)


@pytest.mark.parametrize("method", ["average", "divisive"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_handouts_table_is_readable_as_it_stands(kind, method):
    p = ds.problem(2, 5, method, kind)
    for joint in (", ", "+", " "):
        table = filled_in(p, joint)
        rows = [list(table.columns), *table.astype(str).to_numpy().tolist()]
        copies = [table]
        for gap in ("\t", " | ", ", ", " ") if kind != "cut" else ("\t", " | "):
            copies += ["\n".join(map(gap.join, lines)) for lines in (rows, rows[1:])]
        if kind not in ("cut", "cophenetic", "dendrograms"):
            columns = list(zip(*rows, strict=True))
            copies += [table.to_numpy().tolist(), "\n".join(map("\n".join, columns))]
            copies += ["\n".join(f"{c[0]}: {'; '.join(c[1:])}" for c in columns[1:])]
        assert [copy for copy in copies if not ds.grade(p, copy)] == []


def test_a_tree_under_a_name_that_is_no_method_needs_reading():
    p = ds.problem(1, 5, "average", "two linkages")
    result = ds.grade(p, {"avg": p.solution["average"], "single": p.solution["single"]})
    assert (result.score, result.doubt) == (0.5, "What stands under 'avg' was passed over.")


def test_linkages_in_order_are_trusted_only_with_no_other_word():
    p = ds.problem(1, kind="dendrograms")
    a, b, c = p.solution
    assert ds.grade(p, f"{b}, {c}, and one is {a}").needs_reading
    assert not ds.grade(p, f"{b}, {c}, {a}").needs_reading


@pytest.mark.parametrize("heading", ["{}:\n", "\n"])
@pytest.mark.parametrize("form", ["Step {i}: {a}, {b}, {h}\n", "step {i} {a} and {b} -> {h}\n"])
def test_a_steps_number_is_no_half_of_a_row_of_two_linkages(form, heading):
    p = ds.problem(1, 5, kind="two linkages")
    text = ""
    for method, steps in p.solution.items():
        text += heading.format(method)
        for i, (a, b, h) in enumerate(steps, 1):
            text += form.format(i=i, a="".join(a), b="".join(b), h=round(h, 2))
    assert ds.grade(p, text).correct


def test_two_steps_to_a_line_under_a_name_are_no_row_of_two_linkages():
    p = ds.problem(1, 5, kind="two linkages")
    lines = []
    for method, steps in p.solution.items():
        a, b, c, d = (f"{''.join(a)}, {''.join(b)}, {h:.2f}" for a, b, h in steps)
        lines += [method, f"{a}; {b}", f"{c}; {d}"]
    assert ds.grade(p, "\n".join(lines)).correct
