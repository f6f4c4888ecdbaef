"""The few lines of Python that make a tree again."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from dendrostep.data import Data, Points
from dendrostep.engine import Custom
from dendrostep.reading import DEFAULTS
from dendrostep.tree import Tree


def recipe(tree: Tree, k: int, file: str | None = None) -> str:
    """`file` names data that was read from bytes."""
    method = tree.method if isinstance(tree.rule, Custom) else repr(tree.method)
    making = _making(tree.data, file)
    code = f"{making}\ntree = ds.cluster(data, {method})\nclusters = tree.table(k={k})"
    imports = "import dendrostep as ds" + "\nimport pandas as pd" * ("pd.Timestamp(" in code)
    return f"{imports}\n\n{code}".replace("<lambda>", "your_function")


def _making(data: Data, file: str | None) -> str:
    layout = data.layout
    is_file = layout is not None and layout.source.format != "frame"
    if layout is None or (data.frame is None if isinstance(data, Points) else not is_file):
        return "# data: the data object that you clustered"
    given = "".join(
        f", {name}={_literal(value)}"
        for name, value in {**layout.source.options, **layout.options}.items()
        # A list of labels may be long, and changes no cluster.
        if repr(value) != repr(DEFAULTS.get(name)) and not (name == "labels" and np.ndim(value))
    )
    if is_file:
        return f"data = ds.read({file or layout.source.name or 'your-file.txt'!r}{given})"
    return f"# table: your data frame or array\ndata = ds.points(table{given})"


def _literal(value: Any) -> str:
    if callable(value):
        return getattr(value, "__name__", "<lambda>")
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{_literal(a)}: {_literal(b)}' for a, b in value.items())}}}"
    if is_list_like(value) and not isinstance(value, tuple):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, pd.Timestamp):
        return f"pd.{value!r}"
    return repr(str(value) if isinstance(value, str) else getattr(value, "item", lambda: value)())
