"""The course as plain files for any web host. It needs the extra `site`.

`running.py` runs a lesson, `cells.py` sets it as HTML and `pages.py` lays out each page. `lite.py`
adds JupyterLite, where `python.js` starts Python and `notebook.js` runs and keeps the notebook.
"""

from collections.abc import Sequence
from pathlib import Path

from dendrostep.course.copying import Action, copy_files
from dendrostep.course.notebooks import folder, solution_notebooks
from dendrostep.course.site import lite, pages
from dendrostep.storage import write

RECORD = ".dendrostep-site.json"


def build_site(
    target: Path, pyodide: Path | None = None, lessons: Sequence[Path] | None = None
) -> dict[str, Action]:
    """Write the site, and return what happened to each file. Nobody else's file is touched.

    With `pyodide`, the folder of a Pyodide release, the site serves Python itself.
    """
    files = {} if pyodide is None else lite.pyodide_files(pyodide)
    if not (target / RECORD).exists():
        write(target / RECORD, b"{}")  # fails now, and not after minutes, if it cannot be written
    for lesson in lessons or [folder() / solved.name for solved in solution_notebooks()]:
        print(f"Running {lesson.name}", flush=True)
        files |= pages.lesson_files(lesson)
    print("Adding the front page, the practice page and JupyterLite", flush=True)
    files |= pages.front_files() | pages.practice_files() | pages.playground_files()
    files |= lite.files(serves_python=pyodide is not None)
    files[".nojekyll"] = b""  # or GitHub Pages leaves out some of JupyterLite's files
    return copy_files(files, target, RECORD, removes_old=True)
