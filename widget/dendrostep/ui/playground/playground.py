"""The widget that takes a table to its clusters with no code."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets

from dendrostep.data import Data, Points
from dendrostep.engine import NAMES, method_phrase, resolve, suits
from dendrostep.errors import Advice, InputError
from dendrostep.figures.results import evidence_html, profile_html
from dendrostep.html import join, resource, tag
from dendrostep.scene.colours import cut_colours
from dendrostep.tree import Tree
from dendrostep.ui.compare import Compare
from dendrostep.ui.display import Still
from dendrostep.ui.parts import Actions, Button, Markup, Root, group_html
from dendrostep.ui.playground import forms
from dendrostep.ui.playground.downloads import FORMATS, download, downloads_html
from dendrostep.ui.playground.entries import Input
from dendrostep.ui.playground.preview import ONLY_THIS
from dendrostep.ui.playground.stills import ADVICE, plainest
from dendrostep.ui.playground.transfer import Transfer
from dendrostep.ui.playground.workspace import SETS, OpenQuestion, Workspace
from dendrostep.ui.stepping import Stepper

VIEWS = ("Table", "Step and cut", "Compare", "Evidence", "Profiles", "Download")
RESULTS = VIEWS[3:]


class Playground(Root):
    """Pick a built-in set, paste numbers or upload a file; then cluster it, with no code.

    Its views show the table with each column's role, the stepper, the methods side by side, the
    evidence for the number of clusters and their profiles, and offer the results as downloads.

    Attributes
    ----------
    stepper : Stepper
        The stepper in it. ``stepper.tree`` is the tree of the data on show. More than 2,000 rows
        are clustered only once a view other than Table is opened.

    Examples
    --------
    >>> playground = Playground()
    >>> playground.stepper.tree.data.labels[:2]
    ('Phone', 'Wallet')
    >>> playground.close()
    """

    def __init__(self) -> None:
        self._space = space = Workspace(self._cluster)
        self.stepper = Stepper(space.data)
        self._is_clustering = self._is_cut = False
        self._compare: Compare | None = None
        self._drawn: dict[Markup, object] = {}
        self._inputs, self._question = Markup("toolbar"), Markup("question")
        self._settings_bar, self._tabs = Markup("toolbar"), Markup("toolbar", "tabs")
        self._about, self._page = Markup("about"), Markup("page")
        self._cut_bar, self._working = Markup("toolbar"), Markup("working")
        self._finding = Markup("finding")
        self._transfer = Transfer(self._take, self._turn_down)
        self._comparing = ipywidgets.VBox()
        self._listen()
        top = ipywidgets.HBox([self._inputs, self._transfer], _dom_classes=["ds-top"])
        rows = [top, self._question, self._settings_bar, self._tabs, self._cut_bar, self._working]
        rows += [self.stepper, self._comparing, self._finding, self._page, self._about]
        sheet = resource(__package__, "playground.css")
        super().__init__(rows, "dendrostep-playground", sheet=sheet)
        self._follow(self._note_cut, "step", "cut", "edit")
        self._follow(lambda: space.note_method(self.stepper.tree.method), "method")
        self._follow(lambda: None, "tree")  # an edit or a chosen tie needs only a redraw

    def __repr__(self) -> str:
        return f"<Playground: {self._space.entry.name}, {self.stepper.tree.method}>"

    @property
    def _k(self) -> int:
        """The number of clusters that the results are about."""
        tree, k = self.stepper.tree, self._space.k
        return tree.recommendation.k if k is None else min(k, len(tree.data))

    def _listen(self) -> None:
        space = self._space
        actions: Actions = {
            "way": lambda way: space.switch(way, self.stepper.tree.data),
            "set": lambda name: space.take("Built-in", name, SETS[name]()),
            "option": self._set_option,
            "role": self._set_role,
            "mix": self._count_categories,
            "answer": self._answer,
            "dismiss": lambda: setattr(space, "question", None),
            "page": lambda first: setattr(space, "first_column", first),
            "view": space.open,
            "method": self._set_method,
            "count": lambda label: self._cut_into(int(label) if label.isdigit() else None),
            "format": lambda label: setattr(space, "figure_suffix", FORMATS[label]),
            "download": self._download,
        }
        bars = self._inputs, self._settings_bar, self._tabs, self._cut_bar
        for markup in (*bars, self._question, self._page):
            self._connect(markup, actions)

    def _follow(self, action: Callable[[], None], *traits: str) -> None:
        """Act on what the user does in the stepper, but not on what new data does to it."""
        handle = self._handler(action)
        self.stepper.observe(lambda change: self._is_clustering or handle(change), list(traits))

    def _cluster(self, data: Data, method: str | None) -> None:
        usual = resolve(None, data).name
        method = method if method in NAMES and suits(method, data) else usual
        self._is_clustering = True
        try:
            with self._busy("Clustering…"):
                self.stepper.load(data, method)
            if self.stepper.cut:
                self.stepper.step = self.stepper.tree.steps_to(self._k)
        except InputError as error:
            if method != usual:
                error.advice = (Advice(f"Use {method_phrase(usual)}", {"method": None}),)
            raise
        finally:
            self._is_clustering = False

    def _take(self, name: str, content: str | bytes) -> None:
        with self._acting(), self._busy("Reading…"):
            self._space.take("Paste" if isinstance(content, str) else "Upload", name, content)

    def _turn_down(self, name: str, error: InputError) -> None:
        with self._acting():
            self._space.question = OpenQuestion(Input("Upload", name, b""), error)

    def _refused(self, error: InputError) -> None:
        self._space.question = OpenQuestion(self._space.entry, error)

    def _answer(self, place: int) -> None:
        with self._busy("Reading…"):
            self._space.answer(place)

    def _set_option(self, is_asked: bool, name: str, value: Any) -> None:
        with self._busy("Reading…"):
            self._space.change(lambda entry: entry.with_option(name, value, is_asked), is_asked)

    def _count_categories(self) -> None:
        """As an answer, so that the next table is not measured this way too."""
        self._space.change(lambda entry: entry.with_answer(Advice("", {"metric": "gower"})), False)

    def _set_role(self, is_asked: bool, place: int, role: str) -> None:
        space = self._space
        layout = space.question.error.layout if is_asked and space.question else space.data.layout
        roles = {}
        if role == ONLY_THIS:
            roles = {column.name: "ignore" for column in layout.columns if column.role == "measure"}
        roles[layout.columns[place].name] = "measure" if role == ONLY_THIS else role
        with self._busy("Reading…"):
            space.change(lambda entry: entry.with_roles(layout, roles), is_asked)

    def _set_method(self, label: str) -> None:
        with self._busy("Clustering…"):
            self.stepper.method = label.lower()

    def _note_cut(self) -> None:
        """Moving the cut chooses a number of clusters. Turning it on shows the present one."""
        was_cut, self._is_cut = self._is_cut, self.stepper.cut
        if self._is_cut and not was_cut:
            self.stepper.step = self.stepper.tree.steps_to(self._k)
        elif self._is_cut and (k := self.stepper.tree.state(self.stepper.step).k) != self._k:
            self._space.k = k

    def _follow_compare(self) -> None:
        if self._compare is not None:
            self._cut_into(self._compare.k)

    def _cut_into(self, k: int | None) -> None:
        """None is the suggested number, whatever the data."""
        self._space.k = k
        self.stepper.cut = True
        self.stepper.step = self.stepper.tree.steps_to(self._k)

    def _download(self, what: str) -> None:
        space = self._space
        with self._busy("Making the file…"):
            file = download(what, space.entry, self.stepper.tree, self._k, space.figure_suffix)
        self._transfer.offer(*file)

    @contextmanager
    def _busy(self, doing: str) -> Iterator[None]:
        """The style sheet shows these words only if the work takes a while."""
        self._working.html = tag("p", doing, role="status")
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
        name = tag("span.ds-aside.ds-name", space.entry.name)
        self._tabs.html = join(group_html(tabs), name)
        self._cut_bar.html = forms.cut_html(tree, space.k) if view in RESULTS else ""
        # Not None, since JupyterLite drops a change to None on its way to the browser.
        self.stepper.layout.display = "" if view == "Step and cut" else "none"
        self._comparing.layout.display = "" if view == "Compare" else "none"
        if self._is_outdated(self._about, tree.data, view == "Table"):
            self._about.html = "" if view == "Table" else tree.data.summary.plain().folded()
        # The evidence leads with it already, and an edit would work it out again at each move.
        is_editing = view == "Step and cut" and self.stepper.edit
        has_finding = space.is_clustered and view != "Evidence" and not is_editing
        self._finding.html = forms.finding_html(tree) if has_finding else ""
        k = self._k if view in (*RESULTS, "Compare") else None
        facts = view, space.data, tree, k, space.first_column, space.figure_suffix
        if self._is_outdated(self._page, *facts):
            try:
                self._page.html = self._page_html(view, tree)
            except InputError as error:
                self._page.html = tag("p.ds-question", error.message)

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

    def _still(self) -> Still:
        with self._lock:
            space = self._space
            if shown := {"Step and cut": self.stepper, "Compare": self._compare}.get(space.view):
                still = shown._still()
            else:
                still = Still(f"the {space.view} view", html=plainest(self._page.html))
            return still._replace(subject=f"{space.entry.name}, {still.subject}", advice=ADVICE)
