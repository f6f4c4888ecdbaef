"""A comparison's page, with a view for each number of clusters."""

from copy import copy

from dendrostep.engine import method_name
from dendrostep.html import resource, tag
from dendrostep.progress import advance, progress
from dendrostep.scene.comparison import columns_for
from dendrostep.ui.compare import CompareSession, footer_html, toolbar_html
from dendrostep.ui.pages.recording import Recording, gesture, sized, svg_html
from dendrostep.wording import counted


def compare_page(live: CompareSession) -> bytes:
    """The page opens at the widget's number of clusters."""
    session, recording = copy(live), Recording()
    actions, counts = session.actions(), session.counts
    # The view of k clusters is number k, and the slider's gestures are in their common parent.
    recording.add({gesture("slide", k): k for k in counts})
    with progress("Recording the page", len(counts)):
        for k in counts:
            session.go_to(k)
            scene = session.scene()
            parts = {"toolbar": toolbar_html(session), "footer": footer_html(session, scene)}
            for place, (name, picture) in enumerate(scene.panels.items()):
                parts[f"column{place}"] = svg_html(picture, method_name(name))
            view = {f".{name}": recording.part(html) for name, html in parts.items()}
            for name in actions.keys() - {"slide"}:
                actions[name]()
                view[name], session.k = session.k, k
            recording.add({"parent": 0, **dict(sorted(view.items()))})
            advance()

    data, count = next(iter(live.trees.values())).data, len(live.trees)
    size = columns_for(count).size
    columns = [
        recording.box(live.k, f"column{place}", "dendrostep-panel dendrostep-column", sized(size))
        for place in range(count)
    ]
    rows = [
        recording.box(live.k, "toolbar"),
        tag("div.dendrostep-panels", columns, role="group", tabindex=0, aria_label="Methods"),
        recording.box(live.k, "footer"),
        tag("div.dendrostep-about", data.summary.folded()),
    ]
    title = f"{counted(count, 'method')} on {counted(len(data), 'item')}"
    css = resource("dendrostep.ui", "compare.css")
    return recording.page(title, rows, [size] * count, "dendrostep-compare", css, start=live.k)
