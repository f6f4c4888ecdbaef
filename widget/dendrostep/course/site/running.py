"""Run a student's notebook, with each widget saved as a page that needs no Python."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from IPython.core.getipython import get_ipython
from IPython.display import display
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

import dendrostep as ds
from dendrostep import progress
from dendrostep.errors import InputError

WIDGET = "application/x.dendrostep-page+json"
SET_UP = f"""%matplotlib inline
%config InlineBackend.figure_formats = ["retina"]
import {__name__}; {__name__}.display_widgets_as_pages()"""


def executed_cells(path: Path) -> list[Any]:
    notebook = nbformat.read(path, 4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(SET_UP))
    client = NotebookClient(notebook, store_widget_state=False, coalesce_streams=True)
    # With no folders to search, the only kernel is this Python, which is sure to have dendrostep.
    kernel = client.create_kernel_manager()
    kernel.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    with TemporaryDirectory() as scratch:  # for the files that a lesson writes
        if os.name == "posix":  # a private socket, where there are any, and no open port
            kernel.transport, kernel.ip = "ipc", f"{scratch}/kernel"
        try:
            client.execute(cwd=scratch)
        except CellExecutionError as error:
            raise InputError(f"{path.name} stopped with an error.\n{error}") from None
    return notebook.cells[1:]


def display_widgets_as_pages() -> None:
    """Called in the lesson's kernel."""
    progress.QUIET_SECONDS = float("inf")  # a bar would stay on the page
    shell: Any = get_ipython()
    for kind in (ds.Stepper, ds.Compare, ds.Worksheet):
        shell.display_formatter.ipython_display_formatter.for_type(
            kind, lambda widget: display({WIDGET: as_page(widget)}, raw=True)
        )


def as_page(widget: Any) -> dict[str, str]:
    with TemporaryDirectory() as scratch:
        widget.save(path := Path(scratch, "widget.html"))
        return {"kind": type(widget).__name__, "page": path.read_text("utf-8")}
