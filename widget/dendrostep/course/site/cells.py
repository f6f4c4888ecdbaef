"""A notebook's cells as HTML for a reader who has no Python."""

import re
from base64 import b64decode
from typing import Any

from latex2mathml.converter import convert
from nbconvert.filters.highlight import Highlight2HTML
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from dendrostep.course.site.lite import is_set_up, notebook_address
from dendrostep.course.site.running import WIDGET
from dendrostep.html import Html, join, tag


class _Renderer(IPythonRenderer):
    """Formulas become MathML, which browsers set with no script or font to fetch."""

    def inline_math(self, body: str, display: str = "inline") -> str:
        spaced = re.sub(r"(\\(ln|log)) ", r"\1\\, ", body)  # the converter leaves no gap there
        return convert(spaced, display=display)

    def block_math(self, body: str) -> str:
        return tag("span.formula", Html(self.inline_math(body, "block")), tabindex=0)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        url = re.sub(r"^([\w-]+)\.ipynb", r"\1.html", url).replace("00-start-here", "index")
        return super().link(text, url, title)


def prose(source: str) -> Html:
    return Html(MarkdownWithMath(_Renderer(escape=False, anchor_link_text="#")).render(source))


class Cells:
    """Sets the cells of one page, and collects the figures and widgets that go beside it."""

    def __init__(self, name: str) -> None:
        self.name = self._heading = name
        self.files: dict[str, bytes] = {}

    def html(self, cell: Any, before: Any) -> Html | None:
        """None for a cell that is of use only in a notebook."""
        if is_set_up(cell.source) or "notebook-only" in cell.metadata.get("tags", ()):
            return None
        if cell.cell_type == "markdown":
            self._heading = [self._heading, *re.findall(r"(?m)^#+ (.*)", cell.source)][-1]
            return prose(cell.source)
        code = Html(Highlight2HTML("python")(cell.source))
        if cell.metadata.get("nbgrader", {}).get("solution"):
            return tag("div.answer", code, self.opener("Do this exercise", f"#cell-id={cell.id}"))
        only_imports = "ds.lesson(" in cell.source and not cell.outputs
        if only_imports or re.search(r"\blesson\.(check|progress)\(", cell.source):
            return None
        outputs = join(map(self._output, cell.outputs))
        kinds = {kind for output in cell.outputs for kind in output.get("data", ())}
        if "**Predict.**" in before.source and outputs and WIDGET not in kinds:
            # In a notebook, too, the answer is not there until the student asks for it.
            outputs = tag("details.result", tag("summary", "Show the result"), outputs)
        draws = "image/png" in kinds or "plt." in cell.source
        if draws or (WIDGET in kinds and "def " not in cell.source):
            return join(outputs, tag("details.source", tag("summary", "Code"), code))
        return join(code, outputs)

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
            alt, size = f"Figure: {self._heading}", output.metadata["image/png"]
            image = tag("img", src=address, alt=alt, style=f"--width:{size['width']}px", **size)
            return tag("a.picture", image, href=address, title="Open at full size")
        if "text/html" in data:
            return tag("div.output", Html(data["text/html"]), tabindex=0)
        text = output.get("text") or data.get("text/plain", "")
        is_shown = text.strip() and output.get("name") != "stderr"
        return tag("pre.output", text.rstrip(), tabindex=0) if is_shown else None

    def _beside(self, suffix: str, content: bytes) -> str:
        address = f"parts/{self.name}-{len(self.files) + 1}.{suffix}"
        self.files[address] = content
        return address
