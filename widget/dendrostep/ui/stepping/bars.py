"""The stepper's toolbar and footer: their HTML for a session, and what their controls do to it."""

from functools import partial

from dendrostep.html import Html, join, tag
from dendrostep.scene.matrix import opened_merge
from dendrostep.ui.parts import Actions, Button, group_html, list_html
from dendrostep.ui.parts.controls import narration_html, slider_html, switch_html
from dendrostep.ui.parts.panels import PANEL_LABELS
from dendrostep.ui.stepping.editing import is_editable
from dendrostep.ui.stepping.session import Session

MODES = {
    "predict": "Hide the next step, and guess it",
    "cut": "Drag a cut line on the dendrogram",
    "edit": "Drag, add and delete points",
}
ICONS = {
    "first": "M0 1h1.6v10H0zM7 1v10L1.6 6zM12 1v10L6.6 6z",
    "back": "M2 1h2v10H2zM10.5 1v10L4 6z",
    "play": "M2 .5v11L11.5 6z",
    "pause": "M2 1h3v10H2zM7 1h3v10H7z",
    "next": "M8 1h2v10H8zM1.5 1v10L8 6z",
    "last": "M10.4 1H12v10h-1.6zM5 1v10l5.4-5zM0 1v10l5.4-5z",
}
MOST_TIED_OFFERS = 2
LOOK_AHEAD_DELAY = 90
"""Milliseconds: long enough for the step on show to be painted first, even on one core."""


def actions_for(session: Session) -> Actions:
    """For the toolbar, the buttons beside the narration, and the matrix's cells."""
    return {
        "first": lambda: session.go_to(0),
        "back": lambda: session.go_to(session.number - 1),
        "play": session.play_or_pause,
        "tick": session.tick,
        "next": lambda: session.go_to(session.number + 1),
        "last": lambda: session.go_to(session.tree_view.steps[-1]),
        "slide": session.go_to,
        "method": lambda label: session.use(session.methods.get(label)),
        **{mode: partial(session.toggle, mode) for mode in MODES},
        "pick": session.pick_cell,
        "move": session.next_move,
        "take": session.take_selected,
        "instead": session.take_tied_move,
        "meet": session.go_to_meeting,
        "suggest": lambda: session.go_to_count(session.tree_view.suggested_k),
        "gap": lambda: session.go_to_count(session.tree_view.longest_gap_k),
        "delete": session.delete_selected,
        "undo": session.undo,
    }


def toolbar_html(session: Session) -> Html:
    tree_view, play = session.tree_view, "pause" if session.is_playing else "play"
    transport = [
        Button("first", "", "First step", icon=ICONS["first"]),
        Button("back", "Back", "One step back", icon=ICONS["back"]),
        Button("play", "", play.capitalize(), icon=ICONS[play]),
        Button("next", "Next", "One step on", icon=ICONS["next"], is_primary=True),
        Button("last", "", "Last step", icon=ICONS["last"]),
    ]
    modes = [
        Button(mode, mode.capitalize(), tooltip, is_pressed=getattr(session.focus, mode))
        for mode, tooltip in MODES.items()
        if mode != "edit" or is_editable(session.tree.data)
    ]
    status = session.scene.narration.status
    return join(
        group_html(transport),
        slider_html("slide", "Step", tree_view.steps, session.number, status),
        list_html("method", "Method", session.methods, session.method_label),
        group_html(modes),
        session.is_playing and _timer(tree_view.pause, "tick", session.number),
    )


def panel_switch_html(session: Session) -> Html:
    """Edit, Cut and an opened step each bring their own panel to the front."""
    focus = session.focus
    shown = "scatter" if focus.edit else "dendrogram" if focus.cut else "matrix"
    cue = "opened" if focus.moves else ""
    return switch_html(PANEL_LABELS.values(), list(PANEL_LABELS).index(shown), cue)


def footer_html(session: Session) -> Html:
    return join(
        narration_html(session.scene.narration._asdict()),
        group_html(offers(session), "offers"),
        _timer(LOOK_AHEAD_DELAY, "idle", session.number),
    )


def _timer(milliseconds: int, action: str, step: int) -> Html:
    """The browser keeps the time, so the kernel needs no thread."""
    return tag("br", hidden=True, data_after=milliseconds, data_action=action, data_args=[step])


def offers(session: Session) -> list[Button]:
    """Buttons beside the narration. A mode's own come first, so that none of them ever moves."""
    view, focus, tree_view = session.view, session.focus, session.tree_view
    buttons = []
    if focus.edit:
        is_none_selected = session.editable_point(focus.selected) is None
        buttons += [
            Button("add", "Add point", "Add a point in the middle"),
            Button("delete", "Delete point", "Delete the selected point", is_idle=is_none_selected),
            Button("undo", "Undo", "Undo the last edit", is_idle=not session.before_edits),
        ]
    if focus.cut:
        tooltip = "Cut into the suggested number of clusters"
        buttons.append(Button("suggest", f"Suggested: {tree_view.suggested_k:,}", tooltip))
        tooltip = "Cut in the longest vertical gap"
        buttons.append(Button("gap", f"Longest gap: {tree_view.longest_gap_k:,}", tooltip))
    if view.pair is not None and not focus.edit:
        buttons.append(_move_button(session))
    if session.selected_tie():
        words = "Split this one" if session.tree.is_divisive else "Take this pair"
        buttons.append(Button("take", words, "Follow this side of the tie", is_primary=True))
    tied = sorted(view.tied_items, key=lambda item: item not in focus.chosen[-1:])
    for item in tied[:MOST_TIED_OFFERS]:
        words = f"Take {view.step.names.items[item]} instead"
        buttons.append(Button("instead", words, "Follow this side of the tie", (item,)))
    if (step := session.meeting_step()) is not None:
        buttons.append(Button("meet", f"Go to step {step:,}", "Go to where the two chosen meet"))
    return buttons


def _move_button(session: Session) -> Button:
    moves = session.focus.moves
    if session.tree.is_divisive:
        words = "Next move" if moves else "Show the moves"
        words = "Split" if moves and moves >= len(session.step.moves) else words
        return Button("move", words, "Form the splinter group one item at a time")
    update = opened_merge(session.view)
    words = "Show the update" if update is None else "Next cell"
    words = "Merge" if update and moves > len(update.cells) else words
    return Button("move", words, "Work out the merged row, one cell at a time")
