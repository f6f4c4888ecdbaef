"""Single linkage, which is a minimum spanning tree with its edges taken from short to long."""

from dendrostep.engine.single.boruvka import boruvka_tree
from dendrostep.engine.single.kruskal import merges_along
from dendrostep.engine.single.prim import prim_tree
