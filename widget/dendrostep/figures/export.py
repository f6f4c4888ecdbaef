"""Write scenes to a file, in the format that its name asks for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from numbers import Integral
from os import PathLike
from typing import Any

from dendrostep.engine import method_phrase
from dendrostep.errors import InputError, whole_number
from dendrostep.figures.page import offline_page
from dendrostep.figures.svg import picture_svg
from dendrostep.progress import advance, progress
from dendrostep.scene.picture import Picture
from dendrostep.scene.scene import PANELS, Scene, scene_of
from dendrostep.scene.sheet import size_on_screen, slide_layout, slide_of, slide_room, slides_of
from dendrostep.scene.sizes import Arrangement, Size
from dendrostep.scene.step_view import Focus
from dendrostep.scene.tree_view import TreeView
from dendrostep.storage import destination, write
from dendrostep.wording import capitalised, counted, did_you_mean, listing, quoted

STILLS = (".png", ".svg", ".pdf")
SEQUENCES = (".gif", ".html")
MOST_FRAMES = 500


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
    steps: Any = None,
    panel: str | None = None,
    page: Callable[[str, Sequence[int] | None, str | None], bytes] | None = None,
) -> None:
    """Save the step on show, or some `steps`. These and `panel` come unchecked from the user.

    `page` makes a .html file from the title, the steps if some were asked for, and the panel.
    """
    path = destination(path, STILLS + SEQUENCES)
    suffix, tree = path.suffix.lower(), tree_view.tree
    if panel is not None and panel not in list(PANELS):
        raise InputError(
            f"There is no panel {quoted(panel)}: choose from {listing(list(PANELS))}."
            + did_you_mean(panel, PANELS)
        )
    title = f"{capitalised(method_phrase(tree.method))} on {counted(len(tree.data), 'item')}"
    if suffix == ".html" and page:
        write(
            path,
            page(title, None if steps is None else _steps_for(suffix, tree_view, steps), panel),
        )
        return
    if suffix == ".html":
        size = size_on_screen(tree_view) if panel is None else None
        scenes = _scenes(tree_view, _steps_for(suffix, tree_view, steps), focus, size)
        write(path, offline_page(scenes, title, tree_view.pause, panel).encode())
        return
    layout = slide_layout(tree, panel)
    room = slide_room(layout)
    if suffix in STILLS and (steps is None or suffix != ".pdf"):
        if steps is not None:
            (number,), focus = _steps_for(suffix, tree_view, steps), Focus(predict=focus.predict)
        scene = scene_of(tree_view, number, replace(focus, is_live=False), room)
        content = picture_file(slide_of(scene, layout), suffix, title)
    else:
        from dendrostep.figures import draw

        scenes = _scenes(tree_view, _steps_for(suffix, tree_view, steps), focus, room)
        pages = [slide_of(scene, layout) for scene in scenes]
        is_pdf = suffix == ".pdf"
        content = draw.as_pdf(pages, title) if is_pdf else draw.as_gif(pages, tree_view.pause)
    write(path, content)


def _steps_for(suffix: str, tree_view: TreeView, steps: Any) -> Sequence[int]:
    holds_one = suffix in (".png", ".svg")
    if steps is None or (isinstance(steps, str) and steps == "all"):
        steps = tree_view.steps
    elif isinstance(steps, Integral) and not isinstance(steps, bool):
        if not holds_one:
            raise InputError(
                f"steps={steps} could mean two things. Write steps=[{steps}] for that step alone, "
                f"or steps=range({int(steps) + 1}) for those up to it."
            )
        steps = [steps]
    elif isinstance(steps, str) or not isinstance(steps, Iterable):
        raise InputError(f"`steps` must be 'all', a list or a range, not {quoted(steps)}.")
    numbers = [
        whole_number(step, "The step", tree_view.steps[0], tree_view.steps[-1]) for step in steps
    ]
    if not numbers:
        raise InputError("There is nothing to save: `steps` is empty.")
    if holds_one and len(numbers) > 1:
        raise InputError(f"A {suffix} file holds one step. For several, use .pdf, .gif or .html.")
    if suffix != ".html" and len(numbers) > MOST_FRAMES:
        last = max(numbers)
        raise InputError(
            f"A {suffix[1:].upper()} holds up to {MOST_FRAMES} steps, and this one would have "
            f"{len(numbers):,}. Save as .html, or pick some, such as "
            f"steps=range({max(last - 50, tree_view.steps[0])}, {last + 1})."
        )
    return numbers


def _scenes(
    tree_view: TreeView, numbers: Sequence[int], focus: Focus, size: Size | Arrangement | None
) -> Iterator[Scene]:
    with progress("Laying out the steps", len(numbers)):
        for number in numbers:
            for shown in slides_of(tree_view, number, len(numbers), focus):
                yield scene_of(tree_view, number, shown, size)
            advance()
