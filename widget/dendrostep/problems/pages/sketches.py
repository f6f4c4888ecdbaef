"""A small dendrogram as lines and words, which HTML, LaTeX and PNG can all draw."""

from io import BytesIO

import numpy as np

from dendrostep.problems.pages.blocks import Lettering, Sketch
from dendrostep.scene.axes import Scale, round_ticks
from dendrostep.tree import Tree
from dendrostep.wording import capitalised, number

FONT_SIZE = 9
LETTER = 5.5
"""The width of a typical letter, in points."""
PIXELS_PER_POINT = 3


def sketch_dendrogram(
    tree: Tree, title: str = "", by_step: bool = False, height: float = 120, width: float = 190
) -> Sketch:
    """`by_step` spaces the merges evenly, so that only their order can be read."""
    n, hierarchy, names = len(tree.data), tree.hierarchy, tree.names.items
    heights = np.arange(1.0, n) if by_step else tree.data.in_own_units(tree.merges.heights)
    base = 0.0 if by_step else tree.data.ceiling
    farthest = float(heights[np.abs(heights - base).argmax()])
    farthest = farthest if farthest != base else base + (-1 if tree.data.is_similarity else 1)
    top = 20 if title else 6
    level = Scale((base, farthest), (top + height, top))
    ticks = heights if by_step else round_ticks(base, farthest, 5)
    axis = 18 + LETTER * max(len(number(tick)) for tick in ticks)
    longest = max(map(len, names))
    is_upright, gap = longest > 3, min(24, width / n) if longest == 1 else 22

    x = np.empty(2 * n - 1)
    x[hierarchy.leaf_order] = axis + gap * (np.arange(n) + 0.6)
    y = level(np.concatenate([np.full(n, base), heights]))
    lines = [(axis, top, axis, top + height)]
    for node, (a, b) in enumerate(hierarchy.children.tolist(), n):
        x[node] = (x[a] + x[b]) / 2
        lines += [(x[part], y[part], x[part], y[node]) for part in (a, b)]
        lines.append((x[a], y[node], x[b], y[node]))
    lines += [(axis - 3, level(tick), axis, level(tick)) for tick in ticks]

    unit = "Ward height" if tree.method == "ward" else capitalised(tree.data.unit)
    words = [Lettering(axis - 5, level(tick), number(tick), "end") for tick in ticks]
    words.append(Lettering(6, top + height / 2, "Merge" if by_step else unit, is_upright=True))
    under = top + height + (4 if is_upright else 8)
    words += [
        Lettering(x[item], under, names[item], "end" if is_upright else "middle", is_upright)
        for item in range(n)
    ]
    width = axis + gap * (n + 0.2)
    words += [Lettering((axis + width) / 2, 7, title)] * bool(title)
    # Letters outside Latin-1 are taken to be twice as wide, as Chinese ones are.
    depth = max(sum(1 + (letter > "ÿ") for letter in name) for name in names)
    foot = 8 + 1.15 * LETTER * depth if is_upright else 16
    return Sketch(
        width, top + height + foot, lines, words, f"{title or 'Dendrogram'}: {told(tree)}"
    )


def told(tree: Tree) -> str:
    """The steps in order, for a reader who cannot see the picture."""
    pairs = (tree.state(step).pair_nodes or () for step in range(len(tree.heights)))
    return ", then ".join(" + ".join(tree.names[node] for node in pair) for pair in pairs)


def sketch_png(sketch: Sketch) -> bytes:
    """For learning platforms, which may refuse SVG. The font has Latin letters only."""
    from PIL import Image, ImageDraw, ImageFont

    zoom = PIXELS_PER_POINT
    size = round(sketch.width * zoom), round(sketch.height * zoom)
    font = ImageFont.load_default(FONT_SIZE * zoom)
    # Upright words go on a second image that lies on its side, and is then turned.
    flat, turned = Image.new("L", size, "white"), Image.new("L", size[::-1], 0)
    for line in sketch.lines:
        ImageDraw.Draw(flat).line([zoom * float(end) for end in line], "black", zoom)
    for x, y, words, anchor, is_upright in sketch.letterings:
        place = (size[1] - y * zoom, x * zoom) if is_upright else (x * zoom, y * zoom)
        pen, ink = (turned, "white") if is_upright else (flat, "black")
        ImageDraw.Draw(pen).text(place, words, ink, font, "rm" if anchor == "end" else "mm")
    flat.paste("black", mask=turned.rotate(90, expand=True))
    flat.save(file := BytesIO(), "PNG")
    return file.getvalue()
