"""Test on the versions that Google Colab has, in an environment of their own. Use Python 3.13.

    python3.13 tests/hosts/colab.py [--environment FOLDER] [pytest options]

It installs Colab's versions, then dendrostep as a student would, and fails if that changed any
installed package. Then it runs every lesson, and the widgets' browser tests in Notebook 6.5.
"""

import argparse
import json
import os
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PINS = HERE / "colab-pins.txt"
TOOLS = ["axe-playwright-python", "hypothesis", "nbval", "playwright", "pytest"]
TESTS = ["tests/browser", "tests/hosts", "tests/course/test_lessons_run.py"]


def prepare(environment):
    """Returns the environment's Python."""
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(environment, symlinks=os.name != "nt", with_pip=True)

    def pip(*arguments):
        command = [python, "-m", "pip", "--disable-pip-version-check", *arguments]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout

    def versions():
        listed = json.loads(pip("list", "--format=json", "--exclude=dendrostep"))
        return {package["name"]: package["version"] for package in listed}

    pip("install", "--requirement", PINS, *TOOLS)
    before = versions()
    pip("install", ROOT)
    after = versions()
    if moved := [name for name in before if after.get(name) != before[name]]:
        sys.exit(f"Installing dendrostep changed the version of {', '.join(moved)}.")
    print(f"Installing dendrostep changed none of the {len(before)} packages that were there.")
    return python


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0], allow_abbrev=False)
    parser.add_argument("--environment", type=Path, default=ROOT / "build" / "colab")
    options, for_pytest = parser.parse_known_args()
    if sys.version_info[:2] != (3, 13):
        sys.exit("Colab has Python 3.13. Run this with the same.")
    python = prepare(options.environment.resolve())
    sys.stdout.flush()
    pytest = [python, "-m", "pytest", "-p", "hosts.notebook_6", "--disable-warnings"]
    sys.exit(subprocess.call([*pytest, *TESTS, *for_pytest], cwd=ROOT))


if __name__ == "__main__":
    main()
