"""The course: its exercises' checks, hints and solutions, a student's progress, and their copy."""

from dendrostep.course.copying import NEW_FOLDER, Action, copy_course, default_folder
from dendrostep.course.lessons import lesson
from dendrostep.course.notebooks import START
from dendrostep.course.overview import course_progress
