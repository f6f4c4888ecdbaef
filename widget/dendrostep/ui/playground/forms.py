"""The HTML that shows how an input was read, and lets that be changed."""

from collections.abc import Mapping
from typing import Any

from dendrostep.data import Data, Points
from dendrostep.engine import MAIN_NAMES, NAMES, suits
from dendrostep.html import Html, join, tag
from dendrostep.reading import ENCODINGS, Layout, category_columns
from dendrostep.tree import Tree
from dendrostep.ui.parts import Button, group_html, list_html
from dendrostep.ui.playground.entries import Input
from dendrostep.ui.playground.preview import bar_html, preview_html
from dendrostep.ui.playground.workspace import SETS, OpenQuestion, Workspace
from dendrostep.wording import capitalised, quoted

COUNTS_LISTED = 30
METRICS = {
    "Automatic": None,
    "Euclidean": "euclidean",
    "Manhattan": "manhattan",
    "Chebyshev": "chebyshev",
    "Cosine": "cosine",
    "Correlation": "correlation",
    "Spearman": "spearman",
    "Gower (mixed)": "gower",
    "Jaccard (yes/no)": "jaccard",
    "On the globe": "haversine",
}
GAPS = {"Ask": "error", "Drop the row": "drop", "Skip the cell": "pairwise"}
ITEMS = {"Rows": "rows", "Columns": "columns"}
DETECT: dict[str, Any] = {"Detect": None}
KINDS = DETECT | {"Measurements": "points", "Distances": "distances"}
KINDS |= {"Similarities": "similarities"}
HEADERS = DETECT | {"None": False} | {f"Line {line}": line for line in range(1, 21)}
DECIMALS = DETECT | {"Point: 1.5": ".", "Comma: 1,5": ","}
SEPARATORS = DETECT | {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Spaces": " ", "Bar": "|"}
LETTERS = DETECT | {"UTF-8": "utf-8"} | ENCODINGS


def inputs_html(space: Workspace) -> Html:
    ways = [
        Button("way", way, args=(way,), is_pressed=way == space.way)
        for way in ("Built-in", "Paste", "Upload")
    ]
    sets = list_html("set", "Set", SETS, space.set_name)
    return join(group_html(ways), space.way == "Built-in" and sets)


def question_html(question: OpenQuestion, shown: Input, first_column: int) -> Html:
    """What was refused brings its own table and options, apart from those of the data on show."""
    entry, error = question
    ways = [
        Button("answer", way.label, args=(place,), is_primary=True)
        for place, way in enumerate(error.advice)
    ]
    parts = [
        tag("p", tag("b", f"{entry.name}:"), " ", error.message, role="alert"),
        group_html([*ways, Button("dismiss", "Cancel" if ways else "Close")], "answers"),
    ]
    if entry.content and entry is not shown and not isinstance(entry.content, Data):
        options = bar_html(settings_html(entry, True), reading_html(entry, error.layout, True))
        table = error.layout and preview_html(error.layout, {}, first_column, True)
        parts += [
            tag("details", tag("summary", "Say how to read it"), options, table, open=not ways),
            tag("p.ds-aside", "Until then, what is on show below stays as it is."),
        ]
    return tag("div.ds-question", parts)


def settings_html(entry: Input, is_asked: bool = False) -> Html:
    """How the rows of a table are compared."""
    is_scaled = bool(entry.options.get("scale"))
    scale = Button(
        "option",
        "Scale columns",
        "Give every column the same say",
        (is_asked, "scale", not is_scaled),
        is_scaled,
    )
    return join(
        _option("Distance", METRICS, entry, "metric", is_asked),
        scale.html(),
        _option("Blank cells", GAPS, entry, "missing", is_asked),
        _option("Cluster the", ITEMS, entry, "items", is_asked),
    )


def reading_html(entry: Input, layout: Layout | None, is_asked: bool = False) -> Html:
    """How a file or a paste is laid out."""
    if isinstance(entry.content, Data):
        return Html()
    lists = {"kind": ("Numbers are", KINDS), "header": ("Header", HEADERS)}
    if layout is not None and layout.source.format != "text":
        if len(layout.source.sheets) > 1:
            lists["sheet"] = "Sheet", DETECT | {name: name for name in layout.source.sheets}
    else:
        lists |= {"separator": ("Separator", SEPARATORS), "decimal": ("Decimals", DECIMALS)}
        if isinstance(entry.content, bytes):
            lists["encoding"] = "Letters", LETTERS
    return join(_option(*lists[name], entry, name, is_asked) for name in lists)


def cut_html(tree: Tree, chosen: int | None) -> Html:
    """The method and the number of clusters that the results are about."""
    methods = [capitalised(m) for m in dict.fromkeys(MAIN_NAMES + NAMES) if suits(m, tree.data)]
    n, advice = len(tree.data), tree.recommendation
    suggested = f"{advice.k}, {'if any' if advice.doubtful else 'as suggested'}"
    counts = sorted({*range(1, min(n, COUNTS_LISTED) + 1), min(chosen or 1, n)})
    shown = suggested if chosen is None else str(min(chosen, n))
    return join(
        list_html("method", "Method", methods, capitalised(tree.method)),
        list_html("count", "Clusters", [suggested, *map(str, counts)], shown),
    )


def finding_html(tree: Tree) -> Html:
    advice = tree.recommendation
    return tag("p.ds-question" if advice.doubtful else "p", advice.reason)


def table_view_html(space: Workspace) -> Html:
    data, layout = space.data, space.data.layout
    shares = {}
    if isinstance(data, Points) and space.entry.options.get("items") != "columns":
        shares = data.shares.to_dict()
    table = preview_html(layout, shares, space.first_column, False) if layout else None
    summary = data.summary.plain()
    if (column := space.entry.scaled_for) is not None:
        why = f"Scaling was turned on, as {quoted(column)} decided nearly everything."
        summary = summary._replace(notes=[why, *summary.notes])
    onward = Button("view", "Step and cut", args=("Step and cut",), is_primary=True)
    return join(
        table,
        bar_html(group_html([onward]), _mixing(space.entry, data)),
        (summary._replace(shares=()) if shares else summary).html(),
        bar_html(reading_html(space.entry, layout)),
    )


def _mixing(entry: Input, data: Data) -> Html | None:
    """A button for someone who would not know Gower's name."""
    if not isinstance(data, Points) or data.metric == "gower":
        return None
    if entry.options.get("items") == "columns" or not category_columns(data):
        return None
    return Button("mix", "Count the categories too", "Use Gower's distance").html()


def _option(
    label: str, choices: Mapping[str, Any], entry: Input, name: str, is_asked: bool
) -> Html:
    value = entry.options.get(name, next(iter(choices.values())))
    # An answer can give a value that is not on the list.
    chosen = next((words for words, each in choices.items() if each == value), str(value))
    choices = {**choices, chosen: value}
    return list_html(
        "option", label, choices, chosen, lambda words: [is_asked, name, choices[words]]
    )
