"""Open the course or run the tests from a fresh clone, with all set-up done in `.venv`.

python run.py course [FOLDER]
python run.py test [pytest options]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path
from subprocess import DEVNULL

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

JOBS = {
    "course": ("lab", ["dendrostep", "course"]),
    "test": ("test", ["pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]),
}


def create():
    """Leave a working interpreter alone, since the course may be running on it."""
    if not PYTHON.exists():
        for link in PYTHON.parent.glob("python*"):  # to a Python that has since been removed
            link.unlink()
        # As `python -m venv` does. Some builds of Python do not work when copied.
        venv.create(ENVIRONMENT, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "--version"], stdout=DEVNULL, stderr=DEVNULL):
        subprocess.call([PYTHON, "-m", "ensurepip"], stdout=DEVNULL)


def install(extra):
    """Once, and again whenever the list of dependencies changes."""
    receipt, wanted = ENVIRONMENT / f"{extra}.installed", (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and receipt.exists() and receipt.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", flush=True)
    create()
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".[{extra}]"], cwd=ROOT):
        sys.exit("The installation failed: see pip's message above.")
    receipt.write_bytes(wanted)


def main():
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("dendrostep needs Python 3.11 or later.")
    job, *options = sys.argv[1:] or [""]
    if job not in JOBS:
        sys.exit(__doc__)
    extra, command = JOBS[job]
    install(extra)
    # Kernels are started as plain `python`, which must be this environment's.
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ["PATH"]])
    child = subprocess.Popen(
        [PYTHON, "-m", *command, *options], cwd=ROOT if job == "test" else None
    )
    while child.returncode is None:
        try:  # noqa: SIM105
            child.wait()
        except KeyboardInterrupt:
            pass  # the child got it too, and JupyterLab asks before it stops
    sys.exit(child.returncode)


if __name__ == "__main__":
    main()
