"""Which part of a tree a dendrogram shows, and how it is fitted into its box."""

from typing import Any

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.axes import Scale
from dendrostep.scene.dendrogram.branches import Branches, leaves_for
from dendrostep.scene.dendrogram.leaves import LeafNames
from dendrostep.scene.picture import Box, Picture
from dendrostep.scene.sizes import LEAF_ROOM
from dendrostep.scene.step_view import StepView

MOST_UNZOOMED = 12
ZOOMED_CLUSTERS = 10
LEFT = 48
WIDE = 620
"""In a panel this wide, the subtitle goes beside the title."""


class Dendrogram:
    """Branches fitted into a box, over their leaves' names. `heights` are those of its edges."""

    def __init__(
        self, branches: Branches, room: Box, heights: tuple[float, float], is_named: bool = True
    ) -> None:
        self.branches = branches
        self.across = Scale((-0.5, len(branches.leaves) - 0.5), (room.left + 2, room.right))
        n = len(branches.tree.data)
        is_whole = len(branches.leaves) == n == leaves_for(n, 1, int(room.width / LEAF_ROOM))
        self.names = LeafNames(branches, self.across, room, is_whole)
        self.box = box = room._replace(bottom=room.bottom - (self.names.height if is_named else 8))
        self.up = Scale(heights, (box.bottom, box.top))

    def pixels(self, corners: Floats) -> Floats:
        return np.stack([self.across(corners[..., 0]), self.up(corners[..., 1])], axis=-1)

    def brackets(self, links: Ints) -> Floats:
        return self.pixels(self.branches.brackets(links))

    def tops(self, nodes: Any) -> Floats:
        return self.pixels(self.branches.tops(np.asarray(nodes)))

    def draw_coloured(self, picture: Picture, view: StepView) -> None:
        """The links inside each cluster."""
        links, leaves = self.branches.links, self.branches.leaves
        stems = self.pixels(self.branches.stems(leaves))
        for nodes, paths in [(links, self.brackets(links)), (leaves, stems)]:
            is_inside = view.step.is_formed(nodes)
            picture.coloured("link", paths[is_inside], view.colour_of(nodes[is_inside]))

    def draw_trunk(self, picture: Picture, view: StepView) -> None:
        """The links above the clusters."""
        links = self.branches.links
        picture.lines("trunk", self.brackets(links[~view.step.is_formed(links)]))

    def draw_leaf_dots(self, picture: Picture, view: StepView) -> Floats:
        """A dot for each leaf. Returns where they are."""
        count = len(self.branches.leaves)
        feet = np.column_stack([self.across(np.arange(count)), np.full(count, self.box.bottom)])
        spacing = self.box.width / count
        size = "large" if spacing > 22 else "medium" if spacing > 8 else "tiny"
        picture.coloured_dots(size, feet, view.colour_of(self.branches.leaves))
        return feet

    def level(self, view: StepView) -> float:
        """The pixel row of a line that leaves this step's clusters."""
        height = view.focus.cut_height
        return self.up(sum(self.branches.gap(view.step.k)) / 2 if height is None else height)


def dendrogram_for(view: StepView) -> Dendrogram:
    """All the leaves if they fit. Otherwise the top of the tree, or the part that is changing."""
    width, height = view.sizes["dendrogram"]
    room = Box(LEFT, 28 if width >= WIDE else 40, width - 6, height)
    k = view.step.k if view.focus.cut else 1
    most = leaves_for(view.hierarchy.n, k, int(room.width / LEAF_ROOM))
    # A question shows nothing that is still to come: no link, no order and no height.
    unknown = view.step.nodes if view.is_question and view.tree.is_divisive else ()
    branches = Branches(view.tree, _roots_shown(view, most), most, view.starts, unknown)
    return Dendrogram(branches, room, _height_range(view, branches))


def _roots_shown(view: StepView, most: int) -> list[int]:
    step, is_divisive = view.step, view.tree.is_divisive
    if view.focus.cut or view.hierarchy.n <= most or step.k + is_divisive <= most:
        is_loose = view.is_question and not is_divisive
        return step.nodes.tolist() if is_loose else [view.hierarchy.root]
    roots: list[int] = view.clusters_near_next(ZOOMED_CLUSTERS).tolist()
    if view.next_node is None or is_divisive:
        return roots
    return [root for root in roots if root not in (view.pair or ())] + [view.next_node]


def _height_range(view: StepView, branches: Branches) -> tuple[float, float]:
    """While the links so far would look flat, zoom in: by threes, so that the axis seldom moves."""
    tree, step = view.tree, view.step
    if tree.is_divisive or view.focus.cut or view.is_last:
        return branches.height_range(whole=view.focus.cut)  # the same under every cut
    ground, sky = branches.height_range(whole=view.is_question)
    nodes = np.append(branches.links, branches.leaves)
    drawn = nodes[step.is_formed(nodes) | (nodes == view.next_node)]
    share = ((branches.tops(drawn)[:, 1] - ground) / (sky - ground)).max()
    if len(tree.data) <= MOST_UNZOOMED or share <= 1e-9:
        return ground, sky
    return ground, ground + (sky - ground) / 3 ** int(np.log(max(0.9 / share, 1)) / np.log(3))
