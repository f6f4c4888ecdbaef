"""A finished tree as a small black-and-white picture, for handouts and quizzes."""

import numpy as np

from dendrostep.scene.axes import Scale, draw_y_axis
from dendrostep.scene.dendrogram.branches import Branches
from dendrostep.scene.dendrogram.layout import LEFT, Dendrogram
from dendrostep.scene.picture import Box, Picture
from dendrostep.scene.sizes import AXIS_ROOM, LEAF_ROOM
from dendrostep.tree import Tree
from dendrostep.wording import capitalised


def plain_dendrogram(
    tree: Tree, title: str = "", by_step: bool = False, size: tuple[float, float] = (260, 180)
) -> Picture:
    """It is wider than `size` only if every leaf could not otherwise be named.

    `by_step` spaces the merges evenly, so that only their order can be read.
    """
    n = len(tree.data)
    picture = Picture(max(size[0], AXIS_ROOM + LEAF_ROOM * n), size[1])
    branches = Branches(tree, [tree.hierarchy.root], n)
    room = Box(LEFT, 22 if title else 6, picture.width - 4, picture.height)
    layout = Dendrogram(branches, room, branches.height_range())
    box, corners = layout.box, layout.brackets(branches.links)
    if by_step:
        up = Scale((0, n - 0.7), (box.bottom, box.top))
        left, right = tree.hierarchy.children.T
        nodes = np.column_stack([left, branches.links, branches.links, right])
        corners[..., 1] = up((nodes - n + 1).clip(0))
        draw_y_axis(picture, box, up, "Merge", ticks=np.arange(1.0, n))
    else:
        unit = "Ward height" if tree.method == "ward" else capitalised(tree.data.unit)
        draw_y_axis(picture, box, layout.up, unit)
    picture.lines("plain", corners)
    layout.names.write(picture, box.bottom - 6)
    if title:
        picture.write("column", box.centre[0], 9, title)
    return picture
