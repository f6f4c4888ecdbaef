"""Write scenes to a file, in the format that its name asks for."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from os import PathLike

import matplotlib
from PIL import Image

from dendrostep.engine import method_phrase
from dendrostep.errors import InputError
from dendrostep.figures.draw import draw_figure
from dendrostep.figures.page import offline_page
from dendrostep.progress import advance, progress
from dendrostep.scene.scene import Scene, scene_of
from dendrostep.scene.stage import Stage
from dendrostep.storage import destination, write
from dendrostep.wording import capitalised, counted

STILLS = (".png", ".svg", ".pdf")
SEQUENCES = (".gif", ".html")
PRINT_DPI, SCREEN_DPI = 144, 72
MOST_FRAMES = 500


def save_still(path: str | PathLike[str], scene: Scene) -> None:
    path = destination(path, STILLS)
    write(path, still(scene, path.suffix))


def save_steps(
    path: str | PathLike[str], stage: Stage, present: Scene, steps: Sequence[int] | None
) -> None:
    """The file is written only once it is complete, so a failure leaves an older one whole."""
    path = destination(path, STILLS + SEQUENCES)
    if path.suffix.lower() in STILLS:
        if steps is not None:
            raise InputError(
                f"A {path.suffix} file holds one step. For several, use .gif or .html."
            )
        save_still(path, present)
        return
    steps = stage.steps if steps is None else steps
    if not steps:
        raise InputError("There is nothing to save: `steps` is empty.")
    is_gif = path.suffix.lower() == ".gif"
    if is_gif and len(steps) > MOST_FRAMES:
        raise InputError(
            f"A GIF holds up to {MOST_FRAMES} steps, and this one would have {len(steps):,}. Save "
            f"as .html, or pick some, such as steps=range({steps[-1] - 50}, {steps[-1] + 1})."
        )
    tree = stage.tree
    title = f"{capitalised(method_phrase(tree.method))} on {counted(len(tree.data), 'item')}"
    with progress(f"Drawing {path.name}", len(steps)):
        scenes = _scenes(stage, steps)
        if is_gif:
            content = _animation(scenes, len(steps), stage.pause)
        else:
            content = offline_page(scenes, title, stage.pause).encode()
    write(path, content)


def _scenes(stage: Stage, steps: Sequence[int]) -> Iterator[Scene]:
    for number in steps:
        yield scene_of(stage, number)
        advance()


def still(scene: Scene, suffix: str = ".png", dpi: int = PRINT_DPI) -> bytes:
    file = BytesIO()
    # Text stays editable, and the user's own layout settings must not crop the figure.
    with matplotlib.rc_context({"svg.fonttype": "none", "pdf.fonttype": 42, "savefig.bbox": None}):
        figure = draw_figure(list(scene.panels.values()), scene.narration)
        figure.savefig(file, format=suffix[1:].lower(), dpi=dpi, facecolor="auto")
    return file.getvalue()


def _animation(scenes: Iterable[Scene], count: int, pause: int) -> bytes:
    frames, file = _frames(scenes), BytesIO()
    next(frames).save(
        file,
        "GIF",
        save_all=True,
        append_images=frames,
        duration=[pause] * (count - 1) + [3000] if count > 1 else pause,
        loop=0,
    )
    return file.getvalue()


def _frames(scenes: Iterable[Scene]) -> Iterator[Image.Image]:
    for scene in scenes:
        picture = Image.open(BytesIO(still(scene, dpi=SCREEN_DPI))).convert("RGB")
        yield picture.quantize(255, Image.Quantize.MAXCOVERAGE)
