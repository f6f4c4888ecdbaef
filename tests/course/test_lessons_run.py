"""nbval runs each lesson twice, in a kernel with no network: as students get it, then solved."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from dendrostep.course import notebooks

pytestmark = pytest.mark.notebook

OFFLINE = """
import sys, warnings

def refuse_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError(f"A lesson must run offline, but this one tried {event}{arguments}")

sys.addaudithook(refuse_network)

# A warning is a red box to a student.
warnings.filterwarnings("error", module="__main__|dendrostep")
"""
SOLVED = """
assert set(lesson.outcomes.values()) == {{"right"}}, lesson.outcomes
import sys
sys.path.append({folder!r})
import claims
claims.lesson_{number}(**globals())
"""
UNTOUCHED = 'assert set(lesson.outcomes.values()) == {"not attempted"}, lesson.outcomes'


def run_with_nbval(cells, folder):
    for position, cell in enumerate(cells):
        cell.id = str(position)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "lesson.ipynb")
    plugins = ["-p", "nbval.plugin", "-p", "no:cacheprovider"]
    alone = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "OMP_NUM_THREADS": "1"}
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-qx", *plugins, "--nbval-lax", "--nbval-current-env"],
        cwd=folder,
        env={**os.environ, **alone},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert f"{sum(cell.cell_type == 'code' for cell in cells)} passed" in result.stdout


@pytest.mark.parametrize("number", range(1, 12))
def test_the_student_copy_passes_nothing_and_the_solution_everything(number, tmp_path):
    solution = notebooks.solution_notebooks()[number - 1]
    code = nbformat.v4.new_code_cell
    cells = [
        code(OFFLINE),
        *nbformat.read(notebooks.folder() / solution.name, 4).cells,
        code(UNTOUCHED),
        code("%reset -f"),  # no variable carries over, and the imports are paid for once
        *nbformat.read(solution, 4).cells,
        code(SOLVED.format(folder=str(Path(__file__).parent), number=number)),
    ]
    run_with_nbval(cells, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["lesson.ipynb"], "it left files behind"


def test_the_start_page_and_the_playground_run(tmp_path):
    pages = [notebooks.folder() / name for name in (notebooks.START, "playground.ipynb")]
    run_with_nbval([cell for page in pages for cell in nbformat.read(page, 4).cells], tmp_path)
