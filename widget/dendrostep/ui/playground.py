"""A stepper for people who write no code: pick a built-in set, paste numbers, or upload a file."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import ipywidgets as widgets

from dendrostep import datasets
from dendrostep.data import Data, Points
from dendrostep.engine import resolve, suits
from dendrostep.errors import InputError
from dendrostep.reading import points, read
from dendrostep.scene.scene import Scene
from dendrostep.ui.root import Root, styled
from dendrostep.ui.stepper import Stepper
from dendrostep.wording import escape

SETS: dict[str, Callable[[], Data]] = {
    "Six products": datasets.products,
    "Three blobs": datasets.blobs,
    "Two moons": datasets.moons,
    "Two rings": datasets.rings,
    "Unequal sizes": datasets.unequal,
    "A noisy bridge": datasets.bridge,
    "An outlier": datasets.outlier,
    "Customers": datasets.customers,
    "Penguins": datasets.penguins,
    "State of the Union addresses": datasets.addresses,
}
KINDS = {"Detect": None, "Measurements": "points", "Distances": "distances"}
KINDS |= {"Similarities": "similarities"}
EXAMPLE = "Paste a matrix or a table:\n   A  B  C\nA  0\nB  2  0\nC  6  5  0"
TOO_LARGE = (
    "A file over 10 MB never arrives, and jams the button. It works again now: choose a smaller "
    "file, or open the large one from Python with ds.read."
)
# Messages say what to type in Python. Here they say which control to use.
AS_CONTROLS = {
    r" \(or kind='points' in ds\.read\)": "",
    r"(kind='|ds\.)points'?": "“Measurements”",
    r"(kind='|ds\.)distances'?": "“Distances”",
    r"(kind='|ds\.)similarities'?": "“Similarities”",
    r"scale=True( to “Measurements”)?": "“Scale columns”",
    r"missing='drop'": "“Drop incomplete rows”",
    r"not in columns=": "not chosen",
    r"columns=(\[\.\.\.\])?": "“Columns” under More",
    r"metric='(\w+)'": r"the \1 distance",
    r"labels=(\[\.\.\.\])": "labels in the text",
    r"labels=('[^']*'|\d+)": "the other columns in “Columns” under More",
    r"ds\.read\(path, decimal='\.'\) or decimal=','": "“Decimal mark” under More",
    r"header=False": "0",
    r"header=(\d+) names": r"“Header line” \1 names",
    r"header=(\d+)": r"\1 for “Header line” under More",
    r"sheet=('[^']*')?": "“Sheet” under More",
    r"(as in )?encoding=('\w+')?": "“Encoding” under More",
    r", or to cluster texts use ds\.documents\(texts\)": "",
    r"\bpass(?= (“|\d|the other))": "choose",
    r"\bPass(?= (“|\d))": "Choose",
}
STYLE = """<style>
.dendrostep-playground { gap: 4px; overflow: visible; }
.dendrostep-playground .widget-box { overflow: visible; }
.dendrostep-playground .dendrostep-bar { flex-wrap: wrap; align-items: center; gap: 4px 14px; }
.dendrostep-bar .widget-label, .dendrostep-bar .jupyter-button, .dendrostep-bar .widget-checkbox,
.dendrostep-bar .widget-dropdown { width: auto; }
.dendrostep-bar .jupyter-button { padding: 0 10px; border-radius: 4px; flex: none; }
.dendrostep-bar .widget-toggle-buttons .widget-toggle-button { width: auto; margin: 0 2px 0 0; }
.dendrostep-bar .widget-text { width: auto; }
.dendrostep-bar .widget-text input { width: 64px; }
.dendrostep-bar .dendrostep-columns input { width: 170px; }
.dendrostep-bar .widget-textarea { flex: 1 1 300px; }
.dendrostep-bar textarea { font-family: var(--jp-code-font-family, monospace); white-space: pre; }
.dendrostep-playground .dendrostep-problem {
  padding: 6px 10px; line-height: 1.45; overflow-wrap: anywhere;
  border-left: 4px solid #d55e00; background: #d55e001f;
}
.dendrostep-playground summary { cursor: pointer; overflow-wrap: anywhere; }
.dendrostep-playground details .dendrostep-summary > b { display: none; }
</style>"""


def in_plain_words(text: str) -> str:
    for code, control in AS_CONTROLS.items():
        text = re.sub(code, control, text)
    return text


class Playground(Root):
    """Pick a built-in set, paste a matrix or a table, or upload a file, and step through it.

    `stepper` is the Stepper on show. Input that is refused leaves it as it is.

    >>> playground = Playground()
    >>> playground.stepper.tree.data.labels[:2]
    ('Phone', 'Wallet')
    >>> playground.close()
    """

    def __init__(self) -> None:
        self._is_resetting = False
        self._build_controls()
        self._problem, self._summary = widgets.HTML(), widgets.HTML()
        self.stepper = Stepper(datasets.products())
        self._stage = widgets.VBox([self.stepper])
        style = widgets.HTML(STYLE, layout={"display": "none"})
        rows = [style, *self._bars, self._problem, self._summary, self._stage]
        super().__init__(rows, _dom_classes=["dendrostep-playground"])
        self._input: tuple[str, Data | str | bytes] = (self._set.value, self.stepper.tree.data)
        self._describe()
        self._arrange()

        self._way.observe(self._switch, "value")
        self._more.observe(self._arrange, "value")
        self._set.observe(lambda _: self._take_set(), "value")
        self._use.on_click(lambda _: self._take("Pasted text", self._text.value))
        self._retry.on_click(self._renew_upload)
        for control in self._options.values():
            control.observe(self._load, "value")

    def __repr__(self) -> str:
        return f"<Playground: {self.stepper.tree!r}>"

    def _build_controls(self) -> None:
        def field(label: str, hint: str) -> Any:
            return widgets.Text(description=label, placeholder=hint, continuous_update=False)

        metrics = ["Euclidean", "Manhattan", "Chebyshev", "Cosine", "Correlation"]
        marks = {"Detect": None, "Point: 1.5": ".", "Comma: 1,5": ","}
        self._options = options = {
            "kind": widgets.Dropdown(options=KINDS, value=None, description="Numbers are"),
            "metric": widgets.Dropdown(options=metrics, description="Distance"),
            "scale": widgets.Checkbox(description="Scale columns", indent=False),
            "missing": widgets.Checkbox(description="Drop incomplete rows", indent=False),
            "columns": styled(field("Columns", "all, or as in: x, y"), "columns"),
            "decimal": widgets.Dropdown(options=marks, description="Decimal mark"),
            "header": field("Header line", "detect"),
            "sheet": field("Sheet", "detect"),
            "encoding": field("Encoding", "detect"),
        }
        options["kind"].index = options["decimal"].index = 0
        self._defaults = {name: control.value for name, control in options.items()}
        self._way = widgets.ToggleButtons(options=["Built-in", "Paste", "Upload"])
        self._set = widgets.Dropdown(options=list(SETS), description="Set")
        self._upload = self._new_upload()
        self._retry = widgets.Button(description="Up to 10 MB. Nothing happened?")
        self._uploading = styled(widgets.HBox([self._upload, self._retry]), "bar")
        self._more = widgets.ToggleButton(description="More", icon="sliders")
        self._text = widgets.Textarea(placeholder=EXAMPLE, rows=5)
        self._use = widgets.Button(description="Use these numbers", button_style="primary")
        usual, rare = list(options.values())[1:4], list(options.values())[4:]
        # The options wrap as one piece, so that a narrow screen leaves none on a line alone.
        first = [self._way, self._set, self._uploading, options["kind"]]
        first.append(styled(widgets.HBox([*usual, self._more]), "bar"))
        bars = [first, rare, [self._text, self._use]]
        self._bars = [styled(widgets.HBox(bar), "bar") for bar in bars]

    def _new_upload(self) -> Any:
        upload = widgets.FileUpload(description="Choose a file", accept=".csv,.tsv,.txt,.xlsx")
        upload.observe(self._take_file, "value")
        return upload

    def _renew_upload(self, _: Any) -> None:
        """Jupyter drops a larger file unseen by us, and its button then waits for ever."""
        stuck, self._upload = self._upload, self._new_upload()
        self._uploading.children = [self._upload, self._retry]
        for part in (stuck.layout, stuck.style, stuck):
            part.close()
        self._complain("Upload", TOO_LARGE)

    def _complain(self, subject: str, problem: str) -> None:
        self._problem.value = (
            f'<div class="dendrostep-problem" role="alert"><b>{escape(subject)}:</b> '
            f"{escape(problem)} The data below has not changed.</div>"
        )

    def _arrange(self, _: Any = None) -> None:
        """Show only the controls that can matter now."""
        way, options = self._way.value, self._options
        is_table = isinstance(self.stepper.tree.data, Points) or bool(self._problem.value)
        shown = {
            self._set: way == "Built-in",
            self._uploading: way == "Upload",
            self._bars[1]: self._more.value,
            self._bars[2]: way == "Paste",
            **{options[name]: is_table for name in ("metric", "scale", "columns")},
            options["missing"]: is_table and way != "Built-in",
            **{options[name]: way != "Built-in" for name in ("kind", "decimal", "header")},
            **{options[name]: way == "Upload" for name in ("sheet", "encoding")},
            self._more: is_table or way != "Built-in",
        }
        for control, is_shown in shown.items():
            control.layout.display = None if is_shown else "none"

    def _switch(self, _: Any) -> None:
        self._problem.value = ""
        self._upload.value = ()  # or choosing the same file again would go unnoticed
        if self._way.value == "Built-in" and not isinstance(self._input[1], Data):
            self._take_set()
        self._arrange()

    def _take_set(self) -> None:
        self._take(self._set.value, SETS[self._set.value]())

    def _take_file(self, _: Any) -> None:
        for file in self._upload.value:
            self._take(file.name, file.content.tobytes())

    def _take(self, name: str, content: Data | str | bytes) -> None:
        """New input starts from the default options, except for what the numbers are."""
        self._is_resetting = True
        for option, control in self._options.items():
            if option != "kind" or isinstance(content, Data):
                control.value = self._defaults[option]
        self._is_resetting = False
        self._input = (name, content)
        self._load()

    def _chosen(self) -> dict[str, Any]:
        """The options that were changed, as `ds.read` takes them."""
        values = {name: control.value for name, control in self._options.items()}
        chosen = {name: value for name, value in values.items() if value != self._defaults[name]}
        if "missing" in chosen:
            chosen["missing"] = "drop"
        if "columns" in chosen:
            chosen["columns"] = [name.strip() for name in chosen["columns"].split(",")]
        if "header" in chosen:
            if not chosen["header"].strip().isdecimal():
                raise InputError("“Header line” is a line's number, or 0 if there is no header.")
            chosen["header"] = int(chosen["header"]) or False
        return chosen

    def _data(self) -> Data:
        content, chosen = self._input[1], self._chosen()
        for_points = {
            name: chosen[name] for name in ("metric", "scale", "columns") if name in chosen
        }
        if isinstance(content, Data):
            if not (for_points and isinstance(content, Points)):
                return content
            return replace(points(content.table, **for_points), source=content.source)
        if chosen.get("kind") in ("distances", "similarities"):
            chosen = {name: chosen[name] for name in chosen.keys() - {*for_points, "missing"}}
        return read(
            io.StringIO(content) if isinstance(content, str) else io.BytesIO(content), **chosen
        )

    def _load(self, change: Any = None) -> None:
        if self._is_resetting:
            return
        old = self.stepper
        try:
            data, method = self._data(), old.tree.method
            was_chosen = method != resolve(None, old.tree.data).name
            if data is not old.tree.data:
                self.stepper = Stepper(data, method if was_chosen and suits(method, data) else None)
        except InputError as error:
            self._complain(self._input[0], in_plain_words(str(error)))
        else:
            self._problem.value = ""
            self._stage.children = [self.stepper]
            if self.stepper is not old:
                old.close()
            self._describe()
        self._arrange()

    def _still_scene(self) -> Scene:
        return self.stepper._still_scene()

    def _describe(self) -> None:
        summary = self.stepper.tree.data.summary
        summary = summary._replace(notes=[in_plain_words(note) for note in summary.notes])
        is_own = not isinstance(self._input[1], Data)
        self._summary.value = (
            f"<details{' open' * is_own}><summary><b>{escape(self._input[0])}:</b> "
            f"{escape(summary.headline)}</summary>{summary.html()}</details>"
        )
