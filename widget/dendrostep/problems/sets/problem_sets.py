"""Problems for each student in a class, kept in a folder with their handouts and keys."""

import os
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count, filterfalse
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from dendrostep import storage
from dendrostep.errors import InputError
from dendrostep.problems.exports.moodle import moodle_xml
from dendrostep.problems.exports.qti import qti_package
from dendrostep.problems.kinds.base import Problem
from dendrostep.problems.kinds.whole_trees import MOST_ANSWERS, TreeProblem
from dendrostep.problems.pages.blocks import Page
from dendrostep.problems.pages.latex import latex_file
from dendrostep.problems.pages.web import html_file
from dendrostep.problems.problems import Question, as_text
from dendrostep.problems.sets import folders
from dendrostep.problems.sets.class_marks import gradebook_file, mark_class, marks_table
from dendrostep.problems.sets.handouts import handout_page, key_page
from dendrostep.problems.sets.record import SetRecord, read_set_record
from dendrostep.problems.sets.roster import STUDENT, by_plain_name, newcomers_among, plain_name
from dendrostep.progress import advance, progress
from dendrostep.set_files import HANDOUTS, PRIVATE, page_paths
from dendrostep.wording import counted, did_you_mean, sentence_list

MOST_QUESTIONS = 10
DEFAULTS: dict[str, Any] = {"kind": "merges", "method": "average", "n": 6, "halved": False}


class ProblemSet(Mapping[str, Any]):
    """Each student's problem, by name. With several questions, a tuple of problems.

    Attributes
    ----------
    folder : Path
        Holds `handouts/`, to share, and `private/`, to keep.
    """

    def __init__(self, folder: Path, record: SetRecord) -> None:
        self.folder = folder
        self._open(record)

    def __repr__(self) -> str:
        record = self._record
        questions = [f"{at}. {question}" for at, question in enumerate(record.questions, 1)]
        lines = [f"{record.title}: {counted(len(self), 'student')}, each with", *questions]
        to_print = [path.name for path in page_paths(record.batches) if path.name.startswith("all")]
        lines.append(f"To hand out: {self.folder / HANDOUTS} (print {' and '.join(to_print)})")
        return "\n".join([*lines, f"To keep to yourself: {self.folder / PRIVATE}"])

    def __len__(self) -> int:
        return len(self._papers)

    def __iter__(self) -> Iterator[str]:
        return iter(self._papers)

    def __getitem__(self, student: str | int) -> Any:
        name = self._names.get(plain_name(student), str(student))
        paper = self._papers.get(str(student)) or self._papers[name]
        return paper if len(paper) > 1 else paper[0]

    def grade(self, answers: Any) -> pd.DataFrame:
        """Mark the whole class.

        Parameters
        ----------
        answers : dict, Series or DataFrame
            Each student's answer, under their name. For several questions, a list of answers for
            each student, or a table with the students as its index and a column for each question.
            A row with no name is passed over, with a warning.

        Returns
        -------
        DataFrame
            A row for every student, with `correct`, `score`, `step`, `mistake`, `message` and
            `needs reading`, which is true where the score is only provisional, for the reason in
            `doubt`. A warning counts those. For several questions, also `score 1`, `mistake 1`,
            `message 1` and so on.

        Examples
        --------
        >>> quiz.grade({"s1001": "A, B, 4; AB, C, 7.5"})  # doctest: +SKIP
        """
        return marks_table(mark_class(answers, self._papers, self._names))

    def gradebook(self, answers: Any, name: str | PathLike[str] = "marks.xlsx") -> Path:
        """Mark the class, and write the marks and the answers to a file in `private/`.

        Names and answers stay text: a spreadsheet runs none of them as a formula.

        Parameters
        ----------
        answers : dict, Series or DataFrame
            As for `grade`.
        name : str or Path, default "marks.xlsx"
            Ending in .xlsx, which has a second sheet with every step, or .csv. A gradebook may
            have been edited, so none is replaced: the next is "marks-2.xlsx".

        Returns
        -------
        Path

        Examples
        --------
        >>> quiz.gradebook(form.set_index("student")["answer"], "marks.csv")  # doctest: +SKIP
        """
        first = folders.private_path(self.folder, name, (".xlsx", ".csv"))
        later = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
        path = next(filterfalse(os.path.lexists, chain([first], later)))
        scripts = mark_class(answers, self._papers, self._names)
        try:
            content = gradebook_file(marks_table(scripts), scripts, path.suffix.lower())
        except OSError as error:
            raise InputError(
                f"An .xlsx file is built in a temporary folder, and that failed: {error}. "
                "Set TMPDIR to a folder that can be written, or ask for 'marks.csv'."
            ) from None
        storage.write(path, content)
        return path

    def export(self, name: str | PathLike[str]) -> Path:
        """Write the set for a learning platform or for LaTeX. The file always goes in `private/`.

        Parameters
        ----------
        name : str or Path
            Ending in .xml for Moodle, .zip for Canvas (QTI 1.2), or .tex. "quiz.tex" holds the
            handouts, and "quiz-keys.tex" is written beside it. An earlier export is replaced.

        Returns
        -------
        Path

        Examples
        --------
        >>> quiz.export("quiz.xml")  # doctest: +SKIP
        """
        path = folders.private_path(self.folder, name, (".xml", ".zip", ".tex"))
        if path.suffix.lower() == ".tex":
            keys = latex_file(self._pages(self, are_keys=True))
            storage.write(path.with_stem(f"{path.stem}-keys"), keys.encode())
            content = latex_file(self._pages(self, are_keys=False)).encode()
        else:
            write_format = moodle_xml if path.suffix.lower() == ".xml" else qti_package
            versions = [[*dict.fromkeys(one)] for one in zip(*self._papers.values(), strict=True)]
            trees = (problem for problem, *_ in versions if isinstance(problem, TreeProblem))
            if any(len(answers) > MOST_ANSWERS for one in trees for answers in one.right_answers):
                raise InputError(
                    f"The ties in one question allow over {MOST_ANSWERS} answers, too many to "
                    "list online. Set it on paper, or change some of its values."
                )
            with progress(f"Writing {path.name}", sum(map(len, versions))):
                content = write_format(self._record.title, versions)
        storage.write(path, content)
        return path

    def rename(self, old: str | int, new: str | int) -> None:
        """Correct a student's name. They keep their problems, and their pages are written again.

        Parameters
        ----------
        old : str or int
            The name in the set. Answers under the name that was first given are still theirs.
        new : str or int
            The right name, which no other student may have.

        Examples
        --------
        >>> quiz.rename("Jon Smith", "John Smith")  # doctest: +SKIP
        """
        # Read afresh: students may have been added since this object was made.
        stored = read_set_record(self.folder)
        before = stored or self._record
        names, name = by_plain_name(before), as_text(new, STUDENT)
        if (student := names.get(plain_name(old))) is None:
            raise InputError(f"{old!r} is not in this set.{did_you_mean(old, before.students)}")
        if names.get(plain_name(name), student) != student:
            raise InputError(f"{new!r} is the name of another student in this set.")
        first_names = dict(before.first_names)
        first_names[name] = first_names.pop(student, student)
        batches = [[name if one == student else one for one in batch] for batch in before.batches]
        record = replace(before, batches=batches, first_names=first_names)
        record.save(self.folder, stored)
        self._open(record)
        paths, old_paths = page_paths(record.batches), page_paths(before.batches)
        self._write_pages({path: batch for path, batch in paths.items() if name in batch})
        for old_path, path in zip(old_paths, paths, strict=True):
            # On a disk that ignores case, another name may be the same file.
            page = self.folder / old_path
            if old_path != path and page.exists() and not page.samefile(self.folder / path):
                page.unlink()

    def _open(self, record: SetRecord) -> None:
        self._record, self._names = record, by_plain_name(record)
        self._papers = _draw_papers(record)

    def _pages(self, students: Iterable[str], are_keys: bool) -> Iterator[Page]:
        for student in students:
            paper = self._papers[student]
            for at, problem in enumerate(paper, 1):
                question = f"Question {at} of {len(paper)}" if len(paper) > 1 else ""
                page = key_page if are_keys else handout_page
                yield page(problem, self._record.title, student, question)
            advance()

    def _write_pages(self, paths: Mapping[Path, Sequence[str]]) -> None:
        with progress("Writing handouts and keys", sum(map(len, paths.values()))):
            sheets = {path: self._pages(who, path.parent == PRIVATE) for path, who in paths.items()}
            pages = {self.folder / p: html_file(self._record.title, sheets[p]) for p in paths}
        folders.write_pages(pages)


def problem_set(
    folder: str | PathLike[str],
    students: int | Iterable[str | int] | None = None,
    n: int | None = None,
    method: str | Sequence[str] | None = None,
    title: str | None = None,
    kind: str | None = None,
    questions: Sequence[str | Mapping[str, Any]] | None = None,
) -> ProblemSet:
    """Set each student different problems, and write handouts and keys into a folder.

    The problems come from a random secret, kept in the folder. Call this again with the folder
    alone to get them back, or with more students to add them. That replaces no page.

    Parameters
    ----------
    folder : str or Path
        Where the set is kept. It is made if need be.
    students : list of str or int, or int, optional
        Their names or IDs, or how many there are: up to 1,000. A new set needs this.
    n : int, optional
        The number of items, from 4 to 12. A new set has 6 unless told otherwise.
    method : str, optional
        As for `problem`. A new set has "average" unless told otherwise.
    title : str, optional
        The heading of each page. The default is the folder's name.
    kind : str, optional
        As for `problem`, for a set with one question. The default is "merges".
    questions : list of str or dict, optional
        Up to 10 questions for each student. Each is a kind, or a dict with any of "kind",
        "method", "n" and "halved". What it leaves out is taken from the arguments above. With
        "data", of 4 to 12 items, it is your own question: every student gives its tree.

    Returns
    -------
    ProblemSet
        A mapping from student to problem, with `grade`, `gradebook`, `export` and `rename`.

    Examples
    --------
    >>> questions = ["two linkages", {"kind": "cut", "method": "ward", "n": 5}]
    >>> exam = problem_set("exam", ["s1001", "s1002"], questions=questions)  # doctest: +SKIP
    """
    if not isinstance(folder, str | PathLike):
        raise InputError('Give a folder first: ds.problem_set("quiz-1", students).')
    folder = Path(folder).expanduser()
    old = read_set_record(folder)
    if old is None and students is None:
        raise InputError(f"There is no problem set in {folder}. To make one, give the students.")
    given = {"kind": kind, "method": method, "n": n}
    asked = _asked(questions, {key: one for key, one in given.items() if one is not None}, old)
    record = old or SetRecord(secrets.token_hex(16), str(title or folder.resolve().name), asked)
    if old and (asked != old.questions or str(title or old.title) != old.title):
        raise InputError(
            f"{folder} already holds {old.title!r}: {'; '.join(map(str, old.questions))}. "
            "Its handouts may be in use, so give a different set a folder of its own."
        )
    if newcomers := newcomers_among(students, record):
        record = replace(record, batches=[*record.batches, newcomers])
        for question in asked:
            question.drawn_from("")  # one that cannot be posed is refused before anything is saved
        folders.claim_folder(folder, old, record)
    problems = ProblemSet(folder, record)
    paths = page_paths(record.batches).items()
    problems._write_pages({p: batch for p, batch in paths if folders.is_page_missing(folder / p)})
    return problems


def _asked(questions: Any, given: dict[str, Any], old: SetRecord | None) -> tuple[Question, ...]:
    """The questions that the arguments describe. What they leave open is as in the old set."""
    if questions is None and old:
        if not given:
            return old.questions
        kind, methods, n, halved, table = old.questions[0]
        given = {"kind": kind, "method": methods, "n": n, "halved": halved} | given
        return (Question.checked(**given)._replace(given=table),)
    questions = [{}] if questions is None else questions
    if not isinstance(questions, list | tuple) or not 1 <= len(questions) <= MOST_QUESTIONS:
        raise InputError(f"Give questions= as a list of 1 to {MOST_QUESTIONS} kinds or dicts.")
    settings = [one if isinstance(one, Mapping) else {"kind": one} for one in questions]
    return tuple(_question(one, DEFAULTS | given) for one in settings)


def _question(settings: Mapping[str, Any], defaults: dict[str, Any]) -> Question:
    keys = ["data", "method", "halved"] if "data" in settings else list(DEFAULTS)
    if unknown := [key for key in settings if key not in keys]:
        takes = sentence_list([*map(repr, keys)])
        raise InputError(f"This question takes {takes}, not {unknown[0]!r}.")
    make: Any = Question.own if "data" in settings else Question.checked
    return make(*(settings.get(key, defaults.get(key)) for key in keys))


def _draw_papers(record: SetRecord) -> dict[str, tuple[Problem, ...]]:
    """This recipe must never change: folders in use depend on it."""
    taken: set[str] = set()
    own = {at: one.drawn_from("") for at, one in enumerate(record.questions, 1) if one.given}

    def fresh(student: str, at: int, question: Question) -> Problem:
        name, later = record.first_names.get(student, student), f"/question {at}" * (at > 1)
        drawn = (question.drawn_from(f"{record.secret}/{name}/{i}{later}") for i in count())
        found = own.get(at) or next(one for one in drawn if one.identity not in taken)
        taken.add(found.identity)
        advance()
        return found

    with progress("Drawing problems", len(record.students) * len(record.questions)):
        return {
            student: tuple(fresh(student, *one) for one in enumerate(record.questions, 1))
            for student in record.students
        }
