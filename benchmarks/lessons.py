"""Time and peak memory of each lesson's solution, run from top to bottom in a new kernel.

    python benchmarks/lessons.py [LESSON ...]

The time includes starting the kernel. The memory is the kernel's peak resident size, which
leaves out the Jupyter server and the browser. It is read from /proc, so this needs Linux.
"""

import sys
import tempfile
import time

import nbformat
from dendrostep.course.notebooks import solution_notebooks
from nbclient import NotebookClient

# Binder guarantees 450 MB, which the kernel shares with the Jupyter server.
MOST_SECONDS, MOST_MEGABYTES = 30, 350
PEAK_KIB = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def measure(path):
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK_KIB))
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, store_widget_state=False)
        start = time.perf_counter()
        client.execute(cwd=folder)
        seconds = time.perf_counter() - start
    return seconds, int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6


def main():
    wanted = [int(word) for word in sys.argv[1:]] or range(1, len(solution_notebooks()) + 1)
    print("| Lesson | Seconds | Peak MB |\n|:--|--:|--:|")
    within_limits = True
    for path in (solution_notebooks()[number - 1] for number in wanted):
        seconds, megabytes = measure(path)
        within_limits &= seconds < MOST_SECONDS and megabytes < MOST_MEGABYTES
        print(f"| {path.stem} | {seconds:.1f} | {megabytes:.0f} |", flush=True)
    if not within_limits:
        sys.exit(f"A lesson must take under {MOST_SECONDS} s and {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
