"""A comparison's page, with a view for each number of clusters."""

from copy import copy

from dendrostep.engine import method_name
from dendrostep.html import resource
from dendrostep.progress import advance, progress
from dendrostep.scene.comparison import columns_for
from dendrostep.ui.compare import CompareSession, footer_html, toolbar_html
from dendrostep.ui.pages.recording import Recording, gesture, svg_html
from dendrostep.wording import counted


def compare_page(live: CompareSession) -> bytes:
    """The page opens at the widget's number of clusters."""
    session, recording = copy(live), Recording()
    actions, counts = session.actions(), session.counts
    data, size = next(iter(live.trees.values())).data, columns_for(len(live.trees)).size
    sizes = {f"column{place}": size for place in range(len(live.trees))}
    # The view of k clusters is number k, and the slider's gestures are in their common parent.
    recording.add({gesture("slide", k): k for k in counts})
    with progress("Recording the page", len(counts)):
        for k in counts:
            session.go_to(k)
            scene = session.scene()
            view = recording.parts(
                toolbar=toolbar_html(session), footer=footer_html(session, scene)
            )
            for column, (name, picture) in zip(sizes, scene.panels.items(), strict=True):
                view |= recording.parts(**{column: svg_html(picture, method_name(name))})
            for name in sorted(actions.keys() - {"slide"}):
                actions[name]()
                view[name], session.k = session.k, k
            recording.add({"parent": 0, **view})
            advance()
    title = f"{counted(len(sizes), 'method')} on {counted(len(data), 'item')}"
    css = resource("dendrostep.ui", "compare.css")
    return recording.page(title, live.k, sizes, data.summary.folded(), "dendrostep-compare", css)
