"""A notebook's cells as HTML for a reader who has no Python."""

import re
from base64 import b64decode
from typing import Any

from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from dendrostep.course.site.lite import is_set_up, notebook_address
from dendrostep.course.site.running import WIDGET
from dendrostep.html import Html, join, tag


class _Renderer(IPythonRenderer):
    """Formulas become MathML, which browsers set with no script or font to fetch."""

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return tag("span.formula", _mathml(body, "block"), tabindex=0)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        url = re.sub(r"^([\w-]+)\.ipynb", r"\1.html", url).replace("00-start-here", "index")
        return super().link(text, url, title)


def _mathml(latex: str, display: str) -> Html:
    spaced = re.sub(r"(\\(ln|log)) ", r"\1\\, ", latex)  # the converter leaves no gap there
    return Html(convert(spaced, display=display))


def prose(source: str) -> Html:
    return Html(MarkdownWithMath(_Renderer(escape=False, anchor_link_text="#")).render(source))


class Cells:
    """Sets the cells of one page, and collects the figures and widgets that go beside it."""

    def __init__(self, name: str) -> None:
        self.name = self._heading = name
        self.files: dict[str, bytes] = {}

    def html(self, cell: Any) -> Html | None:
        """None for a cell that is of use only in a notebook."""
        if is_set_up(cell.source) or "notebook-only" in cell.metadata.get("tags", ()):
            return None
        if cell.cell_type == "markdown":
            self._heading = [self._heading, *re.findall(r"(?m)^#+ (.*)", cell.source)][-1]
            return prose(cell.source)
        if cell.metadata.get("nbgrader", {}).get("solution"):
            button = self.opener("Do this exercise", f"#cell-id={cell.id}")
            return tag("div.answer", _code(cell.source), button)
        if re.search(r"\blesson\.(check|progress)\(|\bds\.lesson\(", cell.source):
            return None
        outputs = [self._output(output) for output in cell.outputs]
        kinds = {kind for output in cell.outputs for kind in output.get("data", ())}
        draws = "image/png" in kinds or "plt." in cell.source
        if not draws and (WIDGET not in kinds or "def " in cell.source):
            return join(_code(cell.source), outputs)
        return join(outputs, tag("details.source", tag("summary", "Code"), _code(cell.source)))

    def opener(self, label: str, place: str = "") -> Html:
        """A link into the notebook. All share one tab, so that Python starts only once."""
        return tag("a.button", label, href=notebook_address(self.name) + place, target=self.name)

    def widget(self, kind: str, page: str) -> Html:
        address = self._beside("html", page.encode())
        title = f"{kind} {len(self.files)}: {self._heading}"
        return tag("iframe.widget", src=address, title=title, loading="lazy")

    def _output(self, output: Any) -> Html | None:
        data = output.get("data", {})
        if WIDGET in data:
            return self.widget(**data[WIDGET])
        if "image/png" in data:
            address = self._beside("png", b64decode(data["image/png"]))
            alt, size = f"Figure: {self._heading}", output.metadata.get("image/png", {})
            image = tag("img", src=address, alt=alt, loading="lazy", **size)
            return tag("a.figure", image, href=address, title="Open at full size")
        if "text/html" in data:
            return tag("div.output", Html(data["text/html"]), tabindex=0)
        text = output.get("text") or data.get("text/plain", "")
        is_shown = text.strip() and output.get("name") != "stderr"
        return tag("pre.output", text.rstrip(), tabindex=0) if is_shown else None

    def _beside(self, suffix: str, content: bytes) -> str:
        address = f"parts/{self.name}-{len(self.files) + 1}.{suffix}"
        self.files[address] = content
        return address


def _code(source: str) -> Html:
    coloured = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return tag("pre.code", Html(coloured), tabindex=0)
