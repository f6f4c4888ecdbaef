"""A comparison's page, with a view for each number of clusters."""

from copy import copy

from dendrostep.engine import method_name
from dendrostep.html import resource, tag
from dendrostep.progress import advance, progress
from dendrostep.scene.comparison import columns_for
from dendrostep.ui.lineup import Lineup, footer_html, toolbar_html
from dendrostep.ui.pages.recording import Recording, gesture, sized, svg_html
from dendrostep.wording import counted


def compare_page(live: Lineup) -> bytes:
    """The page opens at the widget's number of clusters."""
    lineup, recording = copy(live), Recording()
    actions, counts = lineup.actions(), lineup.counts
    # The view of k clusters is number k, and the slider's gestures are in their common parent.
    recording.add({gesture("slide", k): k for k in counts})
    with progress("Recording the page", len(counts)):
        for k in counts:
            lineup.go_to(k)
            scene = lineup.scene()
            parts = {"toolbar": toolbar_html(lineup), "footer": footer_html(lineup, scene)}
            for place, (name, picture) in enumerate(scene.panels.items()):
                parts[f"column{place}"] = svg_html(picture, method_name(name))
            view = {f".{name}": recording.part(html) for name, html in parts.items()}
            for name in actions.keys() - {"slide"}:
                actions[name]()
                view[name], lineup.k = lineup.k, k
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
