"""The course: its exercises' checks, hints and solutions, a student's progress, and their copy.

The notebooks use `lesson` and `course_progress`. The `dendrostep` command uses the rest.
"""

from dendrostep.course.copying import NEW_FOLDER, Action, copy_course, default_folder
from dendrostep.course.lessons import Lesson, lesson
from dendrostep.course.notebooks import START
from dendrostep.course.overview import course_progress

__all__ = [
    "NEW_FOLDER",
    "START",
    "Action",
    "Lesson",
    "copy_course",
    "course_progress",
    "default_folder",
    "lesson",
]
