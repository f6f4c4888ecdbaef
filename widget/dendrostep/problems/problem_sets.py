"""A problem for each student in a class, kept in a folder with its handouts and keys."""

import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from difflib import get_close_matches
from itertools import count
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from dendrostep.errors import InputError, whole_number
from dendrostep.grading import grade
from dendrostep.problems.handouts import handout, key
from dendrostep.problems.pages import document
from dendrostep.problems.problems import Problem, as_text, problem
from dendrostep.problems.set_folders import Record, claim, page_paths, read_record, write_new
from dendrostep.wording import counted, sentence_list

MOST_STUDENTS = 1_000


class ProblemSet(Mapping[str, Problem]):
    """Each student's problem, by name."""

    def __init__(self, folder: Path, record: Record) -> None:
        self.folder = folder
        self._record = record
        self._problems: dict[str, Problem] = {}
        self._names: dict[str, str] = {}
        answers: set[str] = set()
        for student in (student for batch in record.batches for student in batch):
            # This recipe must never change: folders in use depend on it.
            seeds = (f"{record.secret}/{student}/{attempt}" for attempt in count())
            drawn = (problem(seed, record.n, record.method) for seed in seeds)
            fresh = next(one for one in drawn if _answer(one) not in answers)
            answers.add(_answer(fresh))
            self._problems[student], self._names[_plain(student)] = fresh, student

    def __repr__(self) -> str:
        record = self._record
        return (
            f"{record.title}: {counted(len(self), 'problem')}, {record.method}, {record.n} items.\n"
            f"To hand out: {self.folder / 'handouts'}\n"
            f"To keep to yourself: {self.folder / 'private'}"
        )

    def __len__(self) -> int:
        return len(self._problems)

    def __iter__(self) -> Iterator[str]:
        return iter(self._problems)

    def __getitem__(self, student: str | int) -> Problem:
        return self._problems[self._names.get(_plain(student), str(student))]

    def grade(self, answers: "Mapping[Any, Any] | pd.Series[Any]") -> pd.DataFrame:
        """A row for every student, from a dict or Series of each one's answer."""
        if not isinstance(answers, Mapping | pd.Series):
            raise InputError(
                "Give the answers as a dict or Series from student to answer. From a table, that "
                'is table.set_index("student")["answer"], with your own column names.'
            )
        handed_in: dict[str, Any] = {}
        for name, answer in answers.items():
            if pd.isna([name]).all() and pd.isna([answer]).all():
                continue  # a spreadsheet's empty row
            student = self._names.get(_plain(name))
            if student is None:
                guess = get_close_matches(str(name), list(self), n=1)
                hint = f" Did you mean {guess[0]!r}?" if guess else ""
                raise InputError(f"There is an answer from {name!r}, who is not in this set.{hint}")
            if student in handed_in:
                raise InputError(
                    f"There are two answers from {student!r}. Keep the one that counts."
                )
            handed_in[student] = answer
        grades = pd.DataFrame(
            [
                asdict(grade(one.data, one.method, handed_in.get(name)))
                for name, one in self.items()
            ],
            index=pd.Index(list(self), name="student"),
        )
        return grades[["correct", "score", "step", "mistake", "message"]].astype({"step": "Int64"})

    def _write_missing_pages(self) -> None:
        title = self._record.title
        for path, students in page_paths(self._record).items():
            if not (self.folder / path).exists():
                page = key if path.parts[0] == "private" else handout
                waiting = tqdm(students, path.name, unit="page", delay=3, leave=False)
                sheets = [page(self[student], title, student) for student in waiting]
                write_new(self.folder / path, document(title, sheets))


def problem_set(
    folder: str | PathLike[str],
    students: int | Iterable[str | int] | None = None,
    n: int | None = None,
    method: str | None = None,
    title: str | None = None,
) -> ProblemSet:
    """Set each student a different problem, and write handouts and keys into `folder`.

    `students` is their names or IDs, or how many. A new set has n=6 and method="average" unless
    told otherwise. The problems come from a random secret, kept in the folder: call this again
    with the folder alone to get them back, or with more students to add them. No page that
    exists is ever replaced.
    """
    if not isinstance(folder, str | PathLike):
        raise InputError('Give a folder first: ds.problem_set("quiz-1", students).')
    folder = Path(folder).expanduser()
    old = read_record(folder)
    if old is None and students is None:
        raise InputError(
            f"There is no problem set in {folder}. To make one, give the students too."
        )
    record = old or Record(secrets.token_hex(16), 6, "average", folder.resolve().name, [])
    # Drawing one problem checks the size and the method, and gives them their standard spelling.
    sample = problem(0, record.n if n is None else n, method or record.method)
    record = replace(
        record, n=len(sample.data), method=sample.method, title=str(title or record.title)
    )
    if old and record != old:
        raise InputError(
            f"{folder} already holds {old.title!r}, with n={old.n} and method={old.method!r}. "
            "Its handouts may be in use, so give a different set a folder of its own."
        )
    known = {_plain(student) for batch in record.batches for student in batch}
    if newcomers := [name for name in _roster(students) if _plain(name) not in known]:
        whole_number(len(known) + len(newcomers), "The number of students", 1, MOST_STUDENTS)
        record = replace(record, batches=[*record.batches, newcomers])
        claim(folder, old, record)
    problems = ProblemSet(folder, record)
    problems._write_missing_pages()
    return problems


def _answer(problem: Problem) -> str:
    return str([(a, b, round(height, 6)) for a, b, height in problem.solution])


def _plain(student: object) -> str:
    """A name without the differences that typing it again, or a spreadsheet, makes."""
    name = " ".join(as_text(student, "A student's name or ID").split()).casefold()
    return (name.lstrip("0") or "0") if name.isdigit() else name


def _roster(students: Any) -> list[str]:
    if students is None:
        return []
    if isinstance(students, Integral):
        students = range(1, whole_number(students, "The number of students", 1, MOST_STUDENTS) + 1)
    if isinstance(students, str | pd.DataFrame) or not isinstance(students, Iterable):
        raise InputError("Give the students as a list or column of names or IDs, or as a number.")
    names = [as_text(student, "A student's name or ID") for student in students]
    if not names:
        raise InputError("The list of students is empty.")
    times = Counter(map(_plain, names))
    if repeated := [repr(name) for name in dict.fromkeys(names) if times[_plain(name)] > 1]:
        raise InputError(
            f"Each student needs a name of their own. Repeated: {sentence_list(repeated)}."
        )
    return names
