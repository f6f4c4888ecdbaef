"""What each of the stepper's controls does to a session. There are no widgets here."""

from collections.abc import Callable
from functools import partial
from typing import Any

from dendrostep.ui.parts import Actions
from dendrostep.ui.stepping.bars import MODES
from dendrostep.ui.stepping.session import Session


def actions_for(session: Session) -> Actions:
    """For the toolbar, the buttons beside the narration, and the matrix's cells."""
    transport: Actions = {
        "first": lambda: session.go_to(0),
        "back": lambda: session.go_to(session.number - 1),
        "play": session.play_or_pause,
        "tick": session.tick,
        "next": lambda: session.go_to(session.number + 1),
        "last": lambda: session.go_to(session.tree_view.steps[-1]),
        "slide": session.go_to,
        "method": lambda label: session.use(session.methods.get(label)),
    }
    others: Actions = {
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
    return {**transport, **pausing(session, others)}


def pausing(session: Session, actions: Actions) -> Actions:
    """Play would sweep away the answer to a click, or the point that is being dragged."""

    def pause_and(action: Callable[..., object], *args: Any) -> None:
        session.is_playing = False
        action(*args)

    return {name: partial(pause_and, action) for name, action in actions.items()}
