"""Heights as biology texts give them: the length from a node down to a leaf."""

from dendrostep.data import Matrix
from dendrostep.errors import InputError
from dendrostep.tree import Tree


class BranchLengths(Matrix):
    """Half of each distance."""


def halve(tree: Tree) -> Tree:
    """The same steps, at half their heights."""
    data = tree.data
    if data.is_similarity or tree.method not in ("single", "complete", "average", "weighted"):
        raise InputError(
            "halved=True gives branch lengths, which need distances, and UPGMA (average), "
            "WPGMA (weighted), single or complete linkage."
        )
    halves = BranchLengths(
        names=data.names, index=data.index, values=data.square() / 2, title="height"
    )
    return Tree(halves, tree.rule, tree.merges._replace(heights=tree.merges.heights / 2))
