"""The widget that takes a table to its clusters with no code."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import ipywidgets

from dendrostep.analysis import evidence_html, profile_html
from dendrostep.data import Data, Points
from dendrostep.engine import MAIN_NAMES, NAMES, suits
from dendrostep.errors import InputError
from dendrostep.scene.dendrogram.rules import cut_colours
from dendrostep.tree import Tree
from dendrostep.ui.compare import Compare
from dendrostep.ui.parts import Actions, Button, Markup, Root, group_html, list_html
from dendrostep.ui.playground import forms
from dendrostep.ui.playground.downloads import FORMATS, download, downloads_html
from dendrostep.ui.playground.transfer import Transfer
from dendrostep.ui.playground.workspace import SETS, Entry, Question, Workspace
from dendrostep.ui.stepping import Stepper
from dendrostep.wording import capitalised, escape

VIEWS = ("Table", "Step and cut", "Compare", "Evidence", "Profiles", "Download")
RESULTS = VIEWS[3:]
COUNTS_LISTED = 30


class Playground(Root):
    """Pick a built-in set, paste numbers or upload a file; then cluster it, with no code.

    Its views show the table with each column's role, the stepper, the methods side by side, the
    evidence for the number of clusters and their profiles, and offer the results as downloads.

    Attributes
    ----------
    stepper : Stepper
        The stepper in it. ``stepper.tree`` is the tree of the data on show.

    Examples
    --------
    >>> playground = Playground()
    >>> playground.stepper.tree.data.labels[:2]
    ('Phone', 'Wallet')
    >>> playground.close()
    """

    def __init__(self) -> None:
        self._space = space = Workspace(self._load)
        self.stepper = Stepper(space.data)
        self._compare: Compare | None = None
        self._drawn: dict[Markup, object] = {}
        self._inputs, self._question = Markup("toolbar"), Markup("question")
        self._settings_bar, self._tabs = Markup("toolbar"), Markup("toolbar", "tabs")
        self._about, self._page = Markup("about"), Markup("page")
        self._cut_bar, self._working = Markup("toolbar"), Markup("working")
        self._transfer = Transfer(self._take, self._turn_down)
        self._comparing = ipywidgets.VBox()
        self._listen()
        top = ipywidgets.HBox([self._inputs, self._transfer], _dom_classes=["ds-top"])
        rows = [top, self._question, self._settings_bar, self._tabs, self._cut_bar, self._working]
        rows += [self.stepper, self._comparing, self._page, self._about]
        sheet = files(__package__).joinpath("playground.css").read_text("utf-8")
        super().__init__(rows, "dendrostep-playground", sheet=sheet)
        self.stepper.observe(self._handler(self._follow_stepper), ["step", "cut", "tree"])

    def __repr__(self) -> str:
        return f"<Playground: {self._space.entry.name}, {self.stepper.tree.method}>"

    @property
    def _k(self) -> int:
        """The number of clusters that the results are about."""
        tree, k = self.stepper.tree, self._space.k
        return tree.suggest_k("height ratio") if k is None else min(k, len(tree.data))

    def _listen(self) -> None:
        space = self._space
        actions: Actions = {
            "way": space.switch,
            "set": lambda name: space.take(name, SETS[name]()),
            "option": lambda coded: self._set_option(*json.loads(coded)),
            "role": lambda coded: self._set_role(*json.loads(coded)),
            "answer": space.answer,
            "dismiss": lambda: setattr(space, "question", None),
            "page": lambda first: setattr(space, "first_column", first),
            "view": lambda view: setattr(space, "view", view),
            "method": lambda label: setattr(self.stepper, "method", label.lower()),
            "count": lambda k: self._cut_into(int(k)),
            "format": lambda label: setattr(space, "figure_suffix", FORMATS[label]),
            "download": self._download,
        }
        bars = self._inputs, self._settings_bar, self._tabs, self._cut_bar
        for markup in (*bars, self._question, self._page):
            self._connect(markup, actions)

    def _load(self, data: Data) -> None:
        with self._busy("Clustering…"):
            self.stepper.load(data)

    def _take(self, name: str, content: str | bytes) -> None:
        with self._acting():
            self._space.take(name, content)

    def _turn_down(self, name: str, error: InputError) -> None:
        with self._acting():
            self._space.question = Question(Entry(name, b""), error)

    def _refused(self, error: InputError) -> None:
        self._space.question = Question(self._space.entry, error)

    def _set_option(self, is_asked: bool, name: str, value: Any) -> None:
        self._space.change(lambda entry: entry.with_option(name, value), is_asked)

    def _set_role(self, is_asked: bool, place: int, role: str) -> None:
        space = self._space
        layout = space.question.error.layout if is_asked and space.question else space.data.layout
        space.change(lambda entry: entry.with_role(layout.columns[place].name, role), is_asked)

    def _follow_stepper(self) -> None:
        if self.stepper.cut:
            self._space.k = self.stepper.tree.state(self.stepper.step).k

    def _follow_compare(self) -> None:
        if self._compare is not None:
            self._cut_into(self._compare.k)

    def _cut_into(self, k: int) -> None:
        self.stepper.cut = True
        self.stepper.step = self.stepper.tree.steps_to(k)
        self._space.k = k

    def _download(self, what: str) -> None:
        space = self._space
        with self._busy("Making the file…"):
            file = download(what, space.entry, self.stepper.tree, self._k, space.figure_suffix)
        self._transfer.offer(*file)

    @contextmanager
    def _busy(self, doing: str) -> Iterator[None]:
        """The style sheet shows these words only if the work takes a while."""
        self._working.html = f'<p role="status">{doing}</p>'
        try:
            yield
        finally:
            self._working.html = ""

    def _show(self) -> None:
        space, tree = self._space, self.stepper.tree
        view, question = space.view, space.question
        self._transfer.way = space.way
        self._inputs.html = forms.inputs_html(space)
        is_table = isinstance(space.data, Points)
        self._settings_bar.html = forms.settings_html(space.entry) if is_table else ""
        self._question.html = (
            forms.question_html(question, space.entry, space.first_column) if question else ""
        )
        tabs = [Button("view", name, args=(name,), is_pressed=name == view) for name in VIEWS]
        name = f'<span class="ds-aside ds-name">{escape(space.entry.name)}</span>'
        self._tabs.html = group_html(tabs) + name
        self._cut_bar.html = _cut_html(tree, self._k) if view in RESULTS else ""
        self.stepper.layout.display = None if view == "Step and cut" else "none"
        self._comparing.layout.display = None if view == "Compare" else "none"
        if self._is_outdated(self._about, tree.data, space.entry, view == "Table"):
            summary = "" if view == "Table" else tree.data.summary.plain().folded()
            self._about.html = forms.scaling_note(space.entry) + summary
        k = self._k if view in (*RESULTS, "Compare") else None
        if self._is_outdated(self._page, view, tree, k, space.first_column, space.figure_suffix):
            try:
                self._page.html = self._page_html(view, tree)
            except InputError as error:
                self._page.html = f'<p class="ds-question">{escape(error.message)}</p>'

    def _is_outdated(self, part: Markup, *facts: object) -> bool:
        """Summaries and evidence take too long to work out again at every step."""
        old, self._drawn[part] = self._drawn.get(part), facts
        return old != facts

    def _page_html(self, view: str, tree: Tree) -> str:
        space = self._space
        if view == "Table":
            return forms.table_view_html(space)
        if view == "Evidence":
            with self._busy("Weighing the evidence…"):
                return evidence_html(tree.evidence(self._k), cut_colours(tree, self._k))
        if view == "Profiles":
            return profile_html(tree, self._k, cut_colours(tree, self._k))
        if view == "Download":
            return downloads_html(space.entry, tree, self._k, space.figure_suffix)
        if view == "Compare":
            self._show_compare(tree.data)
        return ""

    def _show_compare(self, data: Data) -> None:
        old = self._compare
        if old is None or next(iter(old.trees.values())).data is not data:
            self._page.html = ""
            with self._busy("Clustering by each method…"):
                self._compare = Compare(data)
            self._compare.observe(self._handler(self._follow_compare), "k")
            self._comparing.children = [self._compare]
            if old is not None:
                old.close()
        assert self._compare is not None
        self._compare.k = self._k

    def _still_html(self) -> str:
        with self._lock:
            space = self._space
            shown = self._compare if space.view == "Compare" and self._compare else self.stepper
            line = self.stepper.tree.data.summary.line
            return f"<p><b>{escape(space.entry.name)}:</b> {escape(line)}</p>{shown._still_html()}"


def _cut_html(tree: Tree, k: int) -> str:
    methods = [capitalised(m) for m in dict.fromkeys(MAIN_NAMES + NAMES) if suits(m, tree.data)]
    counts = sorted({*range(1, min(len(tree.data), COUNTS_LISTED) + 1), k})
    return list_html("method", "Method", methods, capitalised(tree.method)) + list_html(
        "count", "Clusters", map(str, counts), str(k)
    )
