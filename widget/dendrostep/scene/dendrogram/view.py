"""Which part of a tree a dendrogram shows, and how it is fitted into its box."""

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.axes import Scale
from dendrostep.scene.dendrogram.branches import Branches
from dendrostep.scene.lettering import text_width
from dendrostep.scene.moment import Moment
from dendrostep.scene.picture import PANEL_HEIGHT, Box, Picture

MOST_FIXED_LEAVES = 60
MOST_NAMED_LEAVES = 30
MOST_UNZOOMED = 12
TOP_LEAVES = 24
ZOOMED_CLUSTERS = 10
LEFT, TOP, RIGHT = 46, 40, 334


class Dendrogram:
    """Branches fitted into a box."""

    def __init__(self, branches: Branches, box: Box, zoom: int = 1) -> None:
        ground, sky = branches.height_range()
        self.branches, self.box = branches, box
        self.across = Scale((-0.5, len(branches.leaves) - 0.5), (box.left + 2, box.right))
        self.up = Scale((ground, ground + (sky - ground) / zoom), (box.bottom, box.top))

    def pixels(self, corners: Floats) -> Floats:
        return np.stack([self.across(corners[..., 0]), self.up(corners[..., 1])], axis=-1)

    def brackets(self, links: Ints) -> Floats:
        return self.pixels(self.branches.brackets(links))

    def draw_coloured(self, picture: Picture, moment: Moment, colours: Ints) -> None:
        """The links inside each cluster. `colours` runs with `moment.left_to_right`."""
        links, leaves = self.branches.links, self.branches.leaves
        links = links[moment.step.is_formed(links)]
        stems = self.pixels(self.branches.stems(leaves))
        for nodes, paths in [(links, self.brackets(links)), (leaves, stems)]:
            shades = colours[moment.place_of(nodes)]
            for colour in np.unique(shades):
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


def leaves_for(n: int, k: int = 1) -> int:
    """How many leaves to draw of n items, so that k clusters can be told apart."""
    return n if n <= MOST_FIXED_LEAVES else max(TOP_LEAVES, k)


def dendrogram_for(moment: Moment) -> Dendrogram:
    """All the leaves if they fit. Otherwise the top of the tree, or the part that is changing."""
    tree, step, n = moment.tree, moment.step, moment.hierarchy.n
    roots, most = [moment.hierarchy.root], leaves_for(n, step.k if moment.focus.cut else 1)
    if not moment.focus.cut and step.k + tree.is_divisive > most and n > most:
        roots = moment.around_the_action(ZOOMED_CLUSTERS).tolist()
        if step.pair_nodes and not tree.is_divisive:
            roots = [root for root in roots if root not in step.pair_nodes] + [step.next_node]
    branches = Branches(tree, roots, most)
    room = _room_for_names(branches) if n <= MOST_FIXED_LEAVES else 46
    box = Box(LEFT, TOP, RIGHT, PANEL_HEIGHT - 14 - room)
    return Dendrogram(branches, box, _zoom(moment, branches))


def _zoom(moment: Moment, branches: Branches) -> int:
    """Stretch the heights, by a power of three, while the links made so far would look flat."""
    tree, upcoming = moment.tree, moment.step.next_node
    if len(tree.data) <= MOST_UNZOOMED or tree.is_divisive or moment.focus.cut or not upcoming:
        return 1
    nodes = np.append(branches.links, branches.leaves)
    ground, sky = branches.height_range()
    share = ((branches.tops(nodes[nodes <= upcoming])[:, 1] - ground) / (sky - ground)).max()
    return 3 ** int(np.log(max(0.9 / share, 1)) / np.log(3)) if share > 1e-9 else 1


def leaf_font(branches: Branches) -> str | None:
    count = len(branches.leaves)
    if count > MOST_NAMED_LEAVES:
        return None
    for font in ("leaf", "leaf-small"):
        widths = np.array([text_width(name, font) for name in branches.leaf_names()])
        if (widths[1:] + widths[:-1]).max(initial=0) / 2 + 3 < (RIGHT - LEFT) / count:
            return font
    return "leaf-slanted" if count <= 10 and len(branches.tree.data) == count else "leaf-upright"


def _room_for_names(branches: Branches) -> float:
    font = leaf_font(branches)
    if font not in ("leaf-slanted", "leaf-upright"):
        return 20
    widest = max(text_width(name, font) for name in branches.leaf_names())
    return min(widest * 0.65 + 6, 60) if font == "leaf-slanted" else min(widest, 80)
