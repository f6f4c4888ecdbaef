"""JupyterLite, with the notebooks and the Python packages that they need."""

import json
import subprocess
import sys
from collections.abc import Mapping
from hashlib import sha256
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import nbformat
from jupyter_core.paths import jupyter_path

import dendrostep
from dendrostep.course.notebooks import folder
from dendrostep.errors import InputError
from dendrostep.html import resource, style, tag

PYODIDE_VERSION = "0.27.7"
PYODIDE_HOST = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
RUNTIME = "pyodide.js", "pyodide.asm.js", "pyodide.asm.wasm", "python_stdlib.zip"
LOCK = "pyodide-lock.json"
# Pyodide's own packages: those that every notebook needs, and those fetched when first imported.
AT_START = ["micropip", "ipython", "numpy", "pandas", "shapely"]
ON_IMPORT = ["matplotlib", "pillow", "scikit-learn", "scipy"]
# Pure Python, copied from this environment so that each widget matches its JavaScript.
COPIED_AT_START = [
    "anywidget",
    "bqplot",
    "bqscales",
    "comm",
    "ipywidgets",
    "psygnal",
    "traittypes",
    "typing_extensions",
]
COPIED_ON_IMPORT = ["et_xmlfile", "narwhals", "openpyxl", "tqdm", "xlrd"]
KERNEL = "@jupyterlite/pyodide-kernel-extension"
EXTENSIONS = KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget", "bqplot", "bqscales"
SETTINGS = {
    "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},  # notebook.js saves
    "@jupyterlab/notebook-extension:tracker": {
        "windowingMode": "none",
        "codeCellConfig": {"lineWrap": True, "lineNumbers": False},  # for phones
    },
}


def notebook_address(name: str) -> str:
    return f"lite/notebooks/index.html?path={name}.ipynb"


def is_set_up(source: str) -> bool:
    """Whether a cell is the one that installs dendrostep in Colab."""
    return source.startswith("# @title")


def files(serves_python: bool) -> dict[str, bytes]:
    built = _jupyterlite(serves_python) | _python_files(serves_python)
    built |= {name: resource(__package__, name).encode() for name in ("notebook.js", "python.js")}
    script = tag("script", type="module", src="../notebook.js")
    head, shell = style(resource(__package__, "notebook.css")) + script, "notebooks/index.html"
    built[shell] = built[shell].replace(b"</head>", f"{head}</head>".encode())
    return {f"lite/{name}": content for name, content in built.items()}


def _python_files(serves_python: bool) -> dict[str, bytes]:
    """The archives of our packages, and the plan of what `python.js` is to load."""
    source = Path(dendrostep.__file__).parent
    first = _tree(source, "dendrostep/") | _tree(folder(), "dendrostep/notebooks/")
    release = distribution("dendrostep").version  # which a report names
    first[f"dendrostep-{release}.dist-info/METADATA"] = f"Version: {release}\n".encode()
    for name in COPIED_AT_START:
        first |= _installed(name)
    for name in ("ipykernel", "piplite", "pyodide_kernel"):
        with ZipFile(next(_extension(KERNEL).glob(f"static/pypi/{name}-*.whl"))) as wheel:
            first |= {member: wheel.read(member) for member in wheel.namelist()}
    built, addresses = {}, {}
    for name, members in {"first": first, **{n: _installed(n) for n in COPIED_ON_IMPORT}}.items():
        archive = _zipped(members)
        # Named by content, so that a browser's cache never serves an older site's code.
        addresses[name] = f"packages/{name}-{sha256(archive).hexdigest()[:12]}.zip"
        built[addresses[name]] = archive
    plan = {
        "pyodide": "pyodide/" if serves_python else PYODIDE_HOST,
        "atStart": AT_START,
        "onImport": ON_IMPORT,
        "first": addresses.pop("first"),
        "copied": addresses,
    }
    return built | {"packages/plan.json": json.dumps(plan).encode()}


def pyodide_files(release: Path) -> dict[str, bytes]:
    """The part of a Pyodide release that the course uses. The whole is too large for most hosts."""
    if missing := [name for name in (LOCK, *RUNTIME) if not (release / name).is_file()]:
        raise InputError(f"{release} is not an unpacked Pyodide release: it has no {missing[0]}.")
    lock = json.loads((release / LOCK).read_bytes())
    if (version := lock["info"]["version"]).split(".")[:2] != PYODIDE_VERSION.split(".")[:2]:
        raise InputError(f"{release} holds Pyodide {version}, and {PYODIDE_VERSION} is needed.")
    names, wanted = {LOCK, *RUNTIME}, [*AT_START, *ON_IMPORT]
    while wanted:
        package = lock["packages"][wanted.pop().replace("_", "-")]
        names.add(package["file_name"])
        wanted += package["depends"]
    for name in (missing := sorted(name for name in names if not (release / name).is_file())):
        print(f"Warning: {release} has no {name}. Notebooks will fail where they need it.")
    return {f"lite/pyodide/{n}": (release / n).read_bytes() for n in sorted(names - {*missing})}


def _jupyterlite(serves_python: bool) -> dict[str, bytes]:
    # The kernel installs each of these unless it is listed. python.js brings the ones we use.
    listed = "micropip piplite ssl sqlite3 ipykernel comm pyodide_kernel jedi ipython"
    kernel = {
        "pyodideUrl": "./python.js",
        "disablePyPIFallback": serves_python,
        "loadPyodideOptions": {"packages": listed.split()},
    }
    app = {
        "appUrl": "./tree",
        "exposeAppInBrowser": True,
        "litePluginSettings": {f"{KERNEL}:kernel": kernel},
        "settingsOverrides": SETTINGS,
    }
    build = {
        "apps": ["notebooks", "tree", "edit"],
        "federated_extensions": [str(_extension(name)) for name in EXTENSIONS],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
    }
    with TemporaryDirectory() as scratch:
        (contents := Path(scratch, "files")).mkdir()
        for path in folder().glob("*.ipynb"):
            notebook = nbformat.read(path, 4)
            notebook.cells = [cell for cell in notebook.cells if not is_set_up(cell.source)]
            nbformat.write(notebook, contents / path.name)
        Path(scratch, "jupyter-lite.json").write_text(json.dumps({"jupyter-config-data": app}))
        Path(scratch, "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": build}))
        command = [sys.executable, "-m", "jupyterlite_core", "build"]
        run = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if run.returncode:
            raise InputError(f"JupyterLite's build failed.\n{run.stdout[-1000:]}{run.stderr}")
        return _tree(Path(scratch, "_output"))


def _extension(name: str) -> Path:
    for place in jupyter_path("labextensions"):
        if Path(place, name, "package.json").is_file():
            return Path(place, name)
    raise ModuleNotFoundError(f"Jupyter has no extension {name!r}")


def _tree(root: Path, prefix: str = "") -> dict[str, bytes]:
    paths = {path.relative_to(root).as_posix(): path for path in sorted(root.rglob("*"))}
    return {prefix + name: path.read_bytes() for name, path in paths.items() if _ships(name, path)}


def _installed(name: str) -> dict[str, bytes]:
    paths = {file.as_posix(): Path(file.locate()) for file in distribution(name).files or ()}
    return {name: path.read_bytes() for name, path in paths.items() if _ships(name, path)}


def _ships(name: str, path: Path) -> bool:
    """Not what is hidden, lies outside the package, or was compiled for this machine."""
    is_hidden = "/." in f"/{name}"
    return path.is_file() and not is_hidden and path.suffix not in (".pyc", ".so", ".pyd", ".map")


def _zipped(members: Mapping[str, bytes]) -> bytes:
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # undated, so it is repeatable
    return buffer.getvalue()
