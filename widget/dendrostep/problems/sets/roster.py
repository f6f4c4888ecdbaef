"""Students' names, as lecturers and forms type them."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral
from typing import Any

import pandas as pd

from dendrostep.errors import InputError, whole_number
from dendrostep.problems.problems import as_text
from dendrostep.problems.sets.record import SetRecord
from dendrostep.wording import sentence_list

MOST_STUDENTS = 1_000
ALIKE = 0.75
STUDENT = "A student's name or ID"


def plain_name(student: object) -> str:
    """A name without the differences that typing it again, or a spreadsheet, makes."""
    name = re.sub("[‘’ʼ´`]", "'", " ".join(as_text(student, STUDENT).split()).casefold())
    name = re.sub(r"^paper (for |(?=\d+$))", "", name)  # as the handout has it
    return (name.lstrip("0") or "0") if name.isdigit() else name


def by_plain_name(record: SetRecord) -> dict[str, str]:
    """A name that was corrected still finds its student, since papers may bear it."""
    former = {plain_name(first): student for student, first in record.first_names.items()}
    return former | {plain_name(student): student for student in record.students}


def newcomers_among(students: Any, record: SetRecord) -> list[str]:
    """Those who are not in the set yet. One who looks like a corrected name is refused."""
    names, known = _listed_students(students), by_plain_name(record)
    listed = {known.get(plain_name(name)) for name in names}
    reused = _reused_names(names, known, record)
    newcomers = [name for name in names if plain_name(name) not in known or name in reused]
    if not newcomers:
        return []
    whole_number(len(record.students) + len(newcomers), "The number of students", 1, MOST_STUDENTS)
    absent = {_sorted_words(one): one for one in record.students if one not in listed}
    is_class_list = len(newcomers) < len(names)
    for name in newcomers:
        for alike in get_close_matches(_sorted_words(name), absent, 1, ALIKE):
            # In a list of newcomers alone, s1004 is no correction of s1003.
            if is_class_list or _letters_in(name) != _letters_in(absent[alike]):
                raise InputError(
                    f"{name!r} is new, and looks like {absent[alike]!r}, who is in the set but not "
                    f"in this list. To correct the name, use ds.problem_set(folder).rename("
                    f"{absent[alike]!r}, {name!r}). To add a student, list both."
                )
    if absent and is_class_list:
        warnings.warn(
            f"Adding {sentence_list(newcomers)}. Not in this list, but still in the set: "
            f"{sentence_list(list(absent.values()))}. A name is corrected with rename(old, new).",
            stacklevel=3,
        )
    return newcomers


def _reused_names(names: list[str], known: dict[str, str], record: SetRecord) -> list[str]:
    """A former name is a newcomer's if its student is listed too, or theirs in a repeated call."""
    students = {name: known[plain_name(name)] for name in names if plain_name(name) in known}
    times = Counter(students.values())
    former = [name for name, one in students.items() if plain_name(name) != plain_name(one)]
    for name in (name for name in former if times[students[name]] == 1):
        now = students[name]
        if not any(now in batch and times.keys() >= {*batch} for batch in record.batches):
            raise InputError(f"{name!r} was renamed {now!r}. To add another {name!r}, list both.")
    return [name for name in former if times[students[name]] > 1]


def _sorted_words(name: str) -> str:
    return " ".join(sorted(plain_name(name).replace(",", " ").split()))


def _letters_in(name: str) -> str:
    return "".join(filter(str.isalpha, name.casefold()))


def _listed_students(students: Any) -> list[str]:
    if students is None:
        return []
    if isinstance(students, Integral):
        students = range(1, whole_number(students, "The number of students", 1, MOST_STUDENTS) + 1)
    if isinstance(students, str | pd.DataFrame) or not isinstance(students, Iterable):
        raise InputError("Give the students as a list or column of names or IDs, or as a number.")
    names = [as_text(student, STUDENT) for student in students]
    if not names:
        raise InputError("The list of students is empty.")
    times = Counter(map(plain_name, names))
    if repeated := [repr(name) for name in dict.fromkeys(names) if times[plain_name(name)] > 1]:
        raise InputError(f"Each student needs their own name. Repeated: {sentence_list(repeated)}.")
    return names
