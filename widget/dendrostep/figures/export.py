"""Write scenes to a file, in the format that its name asks for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from os import PathLike
from typing import Any

from dendrostep.engine import method_phrase
from dendrostep.errors import InputError, whole_number
from dendrostep.figures.svg import picture_svg
from dendrostep.progress import advance, progress
from dendrostep.scene.picture import Picture
from dendrostep.scene.scene import scene_of
from dendrostep.scene.sheet import slide_layout, slide_of, slide_room
from dendrostep.scene.sizes import PANELS
from dendrostep.scene.step_view import Focus
from dendrostep.scene.tree_view import TreeView
from dendrostep.storage import destination, write
from dendrostep.wording import capitalised, counted, did_you_mean, listing, quoted

ONE_STEP = (".png", ".svg")
STILLS = (*ONE_STEP, ".pdf")
MOST_FRAMES = 500
MOVES_IN_ALL = 600
"""The most frames of splinter moves in one file. Each split gets an equal share."""


def picture_file(picture: Picture, suffix: str, description: str) -> bytes:
    """A file of one of the `STILLS` formats."""
    if suffix.lower() == ".svg":
        return picture_svg(picture, description).encode()
    from dendrostep.figures import draw

    return draw.as_png(picture) if suffix.lower() == ".png" else draw.as_pdf([picture], description)


def save_scenes(
    path: str | PathLike[str],
    tree_view: TreeView,
    number: int,
    focus: Focus,
    steps: Any,
    panel: str | None,
    page: Callable[[str, Sequence[int] | None, str | None], bytes],
) -> None:
    """Save the step on show, or some `steps`. These and `panel` come unchecked from the user.

    `page` makes a .html file from the title, the steps if some were asked for, and the panel.
    """
    path = destination(path, (*STILLS, ".gif", ".html"))
    suffix, tree = path.suffix.lower(), tree_view.tree
    if panel not in (None, *PANELS):
        choices = f"choose from {listing(PANELS)}.{did_you_mean(panel, PANELS)}"
        raise InputError(f"There is no panel {quoted(panel)}: {choices}")
    title = f"{capitalised(method_phrase(tree.method))} on {counted(len(tree.data), 'item')}"
    if suffix == ".html":
        numbers = None if steps is None else _steps_for(suffix, tree_view, steps)
        write(path, page(title, numbers, panel))
        return
    layout = slide_layout(tree, panel)

    def slide(number: int, focus: Focus) -> Picture:
        return slide_of(scene_of(tree_view, number, focus, slide_room(layout)), layout)

    if suffix in ONE_STEP or (suffix == ".pdf" and steps is None):
        if steps is not None:
            (number,), focus = _steps_for(suffix, tree_view, steps), Focus(predict=focus.predict)
        content = picture_file(slide(number, replace(focus, is_live=False)), suffix, title)
    else:
        from dendrostep.figures import draw

        numbers, pages = _steps_for(suffix, tree_view, steps), []
        with progress("Laying out the steps", len(numbers)):
            for number in numbers:
                pages += [slide(number, f) for f in _frames(tree_view, number, len(numbers), focus)]
                advance()
        is_pdf = suffix == ".pdf"
        content = draw.as_pdf(pages, title) if is_pdf else draw.as_gif(pages, tree_view.pause)
    write(path, content)


def _steps_for(suffix: str, tree_view: TreeView, steps: Any) -> Sequence[int]:
    first, last = tree_view.steps[0], tree_view.steps[-1]
    if steps is None or (isinstance(steps, str) and steps == "all"):
        steps = tree_view.steps
    elif isinstance(steps, Integral) and not isinstance(steps, bool):
        if suffix not in ONE_STEP:
            raise InputError(
                f"steps={steps} could mean two things. Write steps=[{steps}] for that step alone, "
                f"or steps=range({int(steps) + 1}) for those up to it."
            )
        steps = [steps]
    elif isinstance(steps, str) or not isinstance(steps, Iterable):
        raise InputError(f"`steps` must be 'all', a list or a range, not {quoted(steps)}.")
    numbers = [whole_number(step, "The step", first, last) for step in steps]
    if not numbers:
        raise InputError("There is nothing to save: `steps` is empty.")
    if suffix in ONE_STEP and len(numbers) > 1:
        raise InputError(f"A {suffix} file holds one step. For several, use .pdf, .gif or .html.")
    if suffix != ".html" and len(numbers) > MOST_FRAMES:
        raise InputError(
            f"A {suffix[1:].upper()} holds up to {MOST_FRAMES} steps, and this one would have "
            f"{len(numbers):,}. Save as .html, or pick some, such as "
            f"steps=range({max(max(numbers) - 50, first)}, {max(numbers) + 1})."
        )
    return numbers


def _frames(tree_view: TreeView, step: int, total: int, focus: Focus) -> list[Focus]:
    """The views of one step among `total`: itself, then each move as the widget would show it."""
    if focus.predict or step == tree_view.steps[-1]:
        return [Focus(predict=focus.predict)]
    if not tree_view.tree.is_divisive:
        # A merge is opened up only if it is in the widget, and then with all of its new row.
        return [Focus(), Focus(moves=len(tree_view.tree.data))] if focus.moves else [Focus()]
    count, most = len(tree_view.step(step).moves), max(MOVES_IN_ALL // total, 1)
    moves = range(1, count + 1) if count <= most else [*range(1, most), count]
    return [Focus(), *(Focus(moves=move) for move in moves)]
