"""The lessons' exercises: their checks, hints and solutions."""

from dendrostep.course.lessons import Lesson, lesson

__all__ = ["Lesson", "lesson"]
