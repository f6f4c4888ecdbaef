"""For authors: `python -m dendrostep.course` remakes the lessons' student copies."""

from dendrostep.course.notebooks import folder, solution_notebooks, student_copy
from dendrostep.storage import write

if __name__ == "__main__":
    for solution in solution_notebooks():
        write(folder() / solution.name, student_copy(solution).encode())
        print(f"Wrote {folder() / solution.name}")
