"""The few lines of Python that make a tree again."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from dendrostep.data import Points
from dendrostep.engine import Custom
from dendrostep.reading import DEFAULTS
from dendrostep.tree import Tree


def recipe(tree: Tree, k: int, file: str | None = None) -> str:
    """`file` names data that was read from bytes."""
    data, layout = tree.data, tree.data.layout
    is_as_read = layout is not None and (data.frame is not None or not isinstance(data, Points))
    is_as_read = is_as_read and layout.source.format == "frame"
    options = layout.options if is_as_read else {}
    given = "".join(
        f", {name}={_literal(value)}"
        for name, value in options.items()
        # A list of labels may be long, and changes no cluster.
        if repr(value) != repr(DEFAULTS.get(name)) and not (name == "labels" and np.ndim(value))
    )
    if is_as_read and isinstance(data, Points):
        making = f"data = ds.points(table{given})  # table: your data frame or array"
    else:
        making = "# data: the data object that you clustered"
    method = tree.method if isinstance(tree.rule, Custom) else repr(tree.method)
    imports = "import dendrostep as ds" + "\nimport pandas as pd" * ("pd.Timestamp(" in given)
    lines = [
        imports,
        "",
        making,
        f"tree = ds.cluster(data, {method})",
        f"clusters = tree.table(k={k})",
    ]
    return "\n".join(lines).replace("<lambda>", "your_function")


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
