"""The `dendrostep` command."""

import argparse
import os
import sys
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from dendrostep.course import (
    NEW_FOLDER,
    START,
    Action,
    copy_course,
    course_progress,
    default_folder,
)
from dendrostep.errors import InputError

# What is said about each group of notebooks, and whether they are named.
REPORTS: dict[Action, tuple[str, bool]] = {
    "added": ("Added {}.", False),
    "current": ("Found {} already up to date.", False),
    "updated": ("Updated {} that you had not changed:", True),
    "kept": ("Kept your own version of {}:", True),
    "kept older": ("Kept your own version of {} that this release has revised:", True),
}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    split = words.index("--") if "--" in words else len(words)
    options = _parser().parse_args(words[:split])
    return _site(options) if options.command == "site" else _course(options, words[split + 1 :])


def _course(options: argparse.Namespace, lab_options: list[str]) -> int:
    folder = Path(options.folder or default_folder(Path.cwd())).expanduser().absolute()
    try:
        actions = copy_course(folder, options.solutions, options.colab_source)
    except (OSError, InputError) as error:
        print(
            f"{error}\nThe course is not complete, but none of your work was changed. Try again, "
            "or name a folder that you can write to: dendrostep course FOLDER",
            file=sys.stderr,
        )
        return 1
    print(_report(folder, actions), flush=True)
    progress = course_progress(folder)
    print(f"\n{progress}" if progress.is_begun else f"Start with {START}.", flush=True)
    return 0 if options.no_open else _open_lab(folder, lab_options)


def _site(options: argparse.Namespace) -> int:
    folder = options.folder.expanduser().absolute()
    try:
        from dendrostep.course.site import build_site

        actions = build_site(folder, options.pyodide and options.pyodide.expanduser())
    except ModuleNotFoundError as error:
        print(f'{error}. In dendrostep\'s folder, run: pip install ".[site]"', file=sys.stderr)
        return 1
    except (OSError, InputError) as error:
        print(f"{error}\nThe site is not complete. No file of yours was changed.", file=sys.stderr)
        return 1
    for name in (name for name in actions if actions[name].startswith("kept")):
        print(f"Kept your own {name}. For the site's, rename yours and run this command again.")
    print(f"The site is in {folder}\nPut that folder on any web host. To try it here first, run")
    print(f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"')
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dendrostep", description="Hierarchical clustering, one merge at a time."
    )
    parser.add_argument("--version", action="version", version=version("dendrostep"))
    commands = parser.add_subparsers(required=True, dest="command")
    course = commands.add_parser(
        "course",
        help="copy the lessons to a folder and open them in JupyterLab",
        description="Copy the lessons to a folder and open them in JupyterLab. "
        "A notebook that you have changed is never overwritten.",
        epilog="Options after -- go to JupyterLab: dendrostep course -- --port 8890",
    )
    course.add_argument(
        "folder",
        nargs="?",
        metavar="FOLDER",
        help=f"where the lessons go (default: the course folder that you are in, or {NEW_FOLDER})",
    )
    course.add_argument("--no-open", action="store_true", help="copy, but do not start JupyterLab")
    course.add_argument(
        "--solutions", action="store_true", help="also copy the solutions, to FOLDER/solutions"
    )
    course.add_argument(
        "--colab-source",
        default="",
        metavar="ADDRESS",
        help="where you have put dendrostep's wheel or ZIP file, for Google Colab to install",
    )
    site = commands.add_parser(
        "site",
        help="write the course as a website",
        description="Write the course as plain files for any web host. Files of your own in the "
        "folder are left alone.",
    )
    site.add_argument("folder", type=Path, metavar="FOLDER", help="where the site goes")
    site.add_argument(
        "--pyodide",
        type=Path,
        metavar="DIR",
        help="an unpacked Pyodide 0.27 release, to serve Python from the site and no other host",
    )
    return parser


def _report(folder: Path, actions: Mapping[str, Action]) -> str:
    lines = [f"The course is in {folder}"]
    for action, (sentence, named) in REPORTS.items():
        if names := [name for name in actions if actions[name] == action]:
            lines.append(sentence.format(f"{len(names)} notebook{'s' * (len(names) > 1)}"))
            lines += [f"  {name}" for name in names if named]
    if {"kept", "kept older"} & set(actions.values()):
        lines.append("For a fresh copy of a notebook, rename yours and run this command again.")
    return "\n".join(lines)


def _open_lab(folder: Path, lab_options: list[str]) -> int:
    if find_spec("jupyterlab") is None:
        print(
            "JupyterLab (dendrostep's extra 'lab') is not installed. Install it with\n"
            f'  "{sys.executable}" -m pip install jupyterlab\n'
            f"and run this command again, or open {START} in a notebook editor of your own.",
            file=sys.stderr,
        )
        return 1
    from jupyterlab.labapp import LabApp

    # Otherwise a "python3" kernel in the user's home, without dendrostep, could run the lessons.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    start = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{START}"]
    LabApp.launch_instance([*start, *lab_options])
    return 0
