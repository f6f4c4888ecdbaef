"""Which part of a tree a dendrogram shows, and how it is fitted into its box."""

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.axes import Scale
from dendrostep.scene.dendrogram.branches import Branches
from dendrostep.scene.dendrogram.leaves import LeafNames
from dendrostep.scene.dendrogram.rules import TRUNK, branch_shades, leaves_for
from dendrostep.scene.moment import Moment
from dendrostep.scene.picture import Box, Picture

MOST_UNZOOMED = 12
ZOOMED_CLUSTERS = 10
LEAF_ROOM = 11.5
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
        self.names = LeafNames(branches, self.across, room)
        self.box = box = room._replace(bottom=room.bottom - (self.names.height if is_named else 8))
        self.up = Scale(heights, (box.bottom, box.top))

    def pixels(self, corners: Floats) -> Floats:
        return np.stack([self.across(corners[..., 0]), self.up(corners[..., 1])], axis=-1)

    def brackets(self, links: Ints) -> Floats:
        return self.pixels(self.branches.brackets(links))

    def draw_coloured(self, picture: Picture, moment: Moment, colours: Ints) -> None:
        """The links inside each cluster. `colours` runs with `moment.left_to_right`."""
        links, leaves = self.branches.links, self.branches.leaves
        stems = self.pixels(self.branches.stems(leaves))
        for nodes, paths in [(links, self.brackets(links)), (leaves, stems)]:
            shades = branch_shades(self.branches, nodes, moment.left_to_right, colours)
            for colour in set(shades.tolist()) - {TRUNK}:
                picture.lines(f"link-{colour}", paths[shades == colour])

    def draw_trunk(self, picture: Picture, moment: Moment) -> None:
        """The links above the clusters."""
        links = self.branches.links
        picture.lines("trunk", self.brackets(links[~moment.step.is_formed(links)]))

    def draw_feet(self, picture: Picture, colours: Ints) -> Floats:
        """A dot for each leaf. Returns where they are."""
        count = len(colours)
        feet = np.column_stack([self.across(np.arange(count)), np.full(count, self.box.bottom)])
        spacing = self.box.width / count
        size = "large" if spacing > 22 else "medium" if spacing > 8 else "tiny"
        picture.coloured_dots(size, feet, colours)
        return feet

    def level(self, moment: Moment) -> float:
        """The pixel row of a line that leaves this step's clusters."""
        if moment.focus.cut_height is not None:
            return self.up(moment.focus.cut_height)
        return self.up(sum(self.branches.gap(moment.step.k)) / 2)


def dendrogram_for(moment: Moment) -> Dendrogram:
    """All the leaves if they fit. Otherwise the top of the tree, or the part that is changing."""
    width, height = moment.sizes["dendrogram"]
    room = Box(LEFT, 28 if width >= WIDE else 40, width - 6, height)
    k = moment.step.k if moment.focus.cut else 1
    most = leaves_for(moment.hierarchy.n, k, int(room.width / LEAF_ROOM))
    # A question shows nothing that is still to come: no link, no order and no height.
    is_closed = moment.is_question and moment.tree.is_divisive
    unknown = moment.step.nodes if is_closed else ()
    branches = Branches(moment.tree, _roots(moment, most), most, moment.starts, unknown)
    return Dendrogram(branches, room, _heights(moment, branches))


def _roots(moment: Moment, most: int) -> list[int]:
    step, is_divisive = moment.step, moment.tree.is_divisive
    is_whole = moment.focus.cut or moment.hierarchy.n <= most or step.k + is_divisive <= most
    if is_whole:
        is_loose = moment.is_question and not is_divisive
        return step.nodes.tolist() if is_loose else [moment.hierarchy.root]
    roots: list[int] = moment.around_the_action(ZOOMED_CLUSTERS).tolist()
    if moment.next_node is None or is_divisive:
        return roots
    return [root for root in roots if root not in (moment.pair or ())] + [moment.next_node]


def _heights(moment: Moment, branches: Branches) -> tuple[float, float]:
    """Stretch the heights, by a power of three, while the links made so far would look flat."""
    tree, step = moment.tree, moment.step
    if tree.is_divisive or moment.focus.cut or moment.is_last:
        return branches.height_range()
    ground, sky = branches.height_range(whole=moment.is_question)
    nodes = np.append(branches.links, branches.leaves)
    drawn = nodes[step.is_formed(nodes) | (nodes == moment.next_node)]
    share = ((branches.tops(drawn)[:, 1] - ground) / (sky - ground)).max()
    if len(tree.data) <= MOST_UNZOOMED or share <= 1e-9:
        return ground, sky
    return ground, ground + (sky - ground) / 3 ** int(np.log(max(0.9 / share, 1)) / np.log(3))
