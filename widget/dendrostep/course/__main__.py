"""For authors: `python -m dendrostep.course` remakes the lessons' student copies."""

from dendrostep.course.notebooks import write_student_copies

if __name__ == "__main__":
    for path in write_student_copies():
        print(f"Wrote {path}")
