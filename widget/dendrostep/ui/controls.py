"""The stepper's buttons. They hold no state of their own that the stepper does not set."""

from collections.abc import Container
from itertools import chain, count

import ipywidgets as widgets

from dendrostep.engine import MAIN_NAMES, NAMES, suits
from dendrostep.ui.editing import is_editable
from dendrostep.ui.root import styled
from dendrostep.ui.session import Session, method_of
from dendrostep.wording import capitalised


def button(name: str, tooltip: str, words: str = "", icon: str = "") -> widgets.Button:
    return styled(widgets.Button(description=words, icon=icon, tooltip=tooltip), name)


def toggle(name: str, tooltip: str) -> widgets.ToggleButton:
    return styled(widgets.ToggleButton(description=name.capitalize(), tooltip=tooltip), name)


def _function_label(name: str, taken: Container[str]) -> str:
    """A function called `single` must not pass for the method, nor one lambda for another."""
    label = "Your function" if name == "<lambda>" else f"{name}()"
    labels = chain([label], (f"{label} {number}" for number in count(2)))
    return next(label for label in labels if label not in taken)


class Toolbar:
    def __init__(self) -> None:
        self.first = button("first", "First step", icon="fast-backward")
        self.back = button("back", "One step back", "Back", "step-backward")
        # Only a metronome: its value is never a step, so it cannot race with the slider.
        self.play = styled(widgets.Play(max=10**9, show_repeat=False), "play")
        self.next = button("next", "One step on", "Next", "step-forward")
        self.last = button("last", "Last step", icon="fast-forward")
        self.slider = styled(widgets.IntSlider(readout=False, tooltip="Step"), "slider")
        self.method = styled(widgets.Dropdown(description="Method"), "method")
        self.modes = {
            "predict": toggle("predict", "Hide the next step, and guess it"),
            "cut": toggle("cut", "Drag a cut line on the dendrogram"),
            "edit": toggle("edit", "Drag, add and delete points"),
        }
        transport = [self.first, self.back, self.play, self.next, self.last]
        groups = [
            styled(widgets.HBox(group), "group") for group in (transport, [*self.modes.values()])
        ]
        self.box = styled(widgets.HBox([groups[0], self.slider, self.method, groups[1]]), "toolbar")

    def show(self, session: Session) -> None:
        tree, steps = session.tree, session.stage.steps
        # A user's function stays on the list after another method is tried.
        methods = [name for name in dict.fromkeys(MAIN_NAMES + NAMES) if suits(name, tree.data)]
        options = [(capitalised(name), name) for name in methods]
        options += [option for option in self.method.options if callable(option[1])]
        if method_of(tree) not in [method for _, method in options]:
            options.append((_function_label(tree.method, dict(options)), method_of(tree)))
        with self.method.hold_sync():
            if tuple(options) != self.method.options:
                self.method.options = tuple(options)
            self.method.value = method_of(tree)
        with self.slider.hold_sync():
            if (self.slider.min, self.slider.max) != (steps[0], steps[-1]):
                self.slider.min = 0  # or the new maximum could fall below the old minimum
                self.slider.max, self.slider.min = steps[-1], steps[0]
            self.slider.value = session.number
        self.play.interval = session.stage.pause
        for mode, button in self.modes.items():
            button.value = getattr(session.focus, mode)
        self.modes["edit"].layout.display = None if is_editable(tree.data) else "none"


class Offers:
    """Buttons beside the narration, each there only while it has something to do."""

    def __init__(self) -> None:
        self.buttons = {
            "take": button("take", "Follow this side of the tie", "Take this pair"),
            "move": button("move", "Form the splinter group one item at a time", "Next move"),
            "suggest": button("suggest", "Cut in the longest vertical gap", "Longest gap"),
            "delete": button("delete", "Delete the selected point", "Delete point"),
            "undo": button("undo", "Undo the last edit", "Undo"),
        }
        for offer in self.buttons.values():
            offer.layout.display = "none"
        self.box = styled(widgets.VBox([*self.buttons.values()]), "offers")

    def show(self, session: Session) -> None:
        focus, is_divisive = session.focus, session.tree.is_divisive
        wanted = {
            "take": session.selected_tie() is not None,
            "move": is_divisive and session.moment.pair is not None,
            "suggest": focus.cut,
            "delete": session.selected_point() is not None,
            "undo": focus.edit and bool(session.before_edits),
        }
        for name, offer in self.buttons.items():
            offer.layout.display = None if wanted[name] else "none"
        is_settled = focus.moves and focus.moves == len(session.step.moves)
        move = "Split" if is_settled else "Next move" if focus.moves else "Show the moves"
        self.buttons["move"].description = move
        self.buttons["take"].description = "Split this one" if is_divisive else "Take this pair"
