"""What the lessons' prose says, verified in the kernel that has just run each solution.

Each function's parameters are variables of its notebook. When you change a sentence that states
a result, change its line here.
"""

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics import adjusted_rand_score


def rounded(values, digits):
    return np.round(np.asarray(values, float), digits).tolist()


def groups(tree, k):
    return ["".join(label[0] for label in members) for members in tree.step_with(k).clusters]


def sizes(clusters):
    return sorted(pd.Series(clusters).value_counts())


def lesson_1(products, tree, parcels, **_):
    assert products.table.loc[["Phone", "Wallet"]].to_numpy().tolist() == [[15, 7], [12, 11]]
    assert rounded(tree.step(0).matrix.loc["Book", ["Phone", "Wallet"]], 1) == [12.7, 13.0]
    assert rounded(tree.heights, 1) == [5, 6, 12.7, 30, 30.5]
    assert [groups(tree, k) for k in (5, 3, 2)] == [
        ["PW", "B", "T", "M", "R"],
        ["PWBT", "M", "R"],
        ["PWBTM", "R"],
    ]
    assert tree.cut(height=10).tolist() == [0, 0, 1, 1, 2, 3]
    assert tree.step(0).matrix["Monitor"].drop("Monitor").idxmin() == "Tablet"
    greedy = ds.cluster(parcels, "single")
    assert [groups(greedy, k) for k in (3, 2)] == [["A", "BC", "D"], ["ABC", "D"]]
    ranges = [[np.ptp(parcels[:i]), np.ptp(parcels[i:])] for i in (1, 2, 3)]
    assert ranges == [[0, 8], [4, 5], [7, 0]]


def lesson_2(products, small, block, pocket, bag, sum_of_squares, triangle, tied, **names):
    assert rounded(block.stack().agg(["min", "max", "mean"]), 2) == [12.73, 18.68, 15.48]
    tops = [
        ds.cluster(small, method).heights[-1]
        for method in ("single", "complete", "average", "centroid", "ward")
    ]
    assert rounded(tops, 2) == [12.73, 18.68, 15.48, 15.21, 21.51]
    monitor = ds.cluster(products).step(0).matrix.loc["Monitor"]
    assert rounded(monitor[["Tablet", "Wallet", "Rug"]], 1) == [30.0, 47.9, 30.5]
    for method in ("complete", "average"):
        assert groups(ds.cluster(products, method), 2) == ["PWBT", "MR"]
    assert [pocket.mean(axis=0).tolist(), bag.mean(axis=0).tolist()] == [[13.5, 9], [27, 16]]
    assert [sum_of_squares(pocket), sum_of_squares(bag)] == [12.5, 18]
    assert [names["together"], names["increase"]] == [261.75, 231.25]
    assert rounded(pdist(triangle), 2) == [8, 8.06, 8.06]
    assert rounded(ds.cluster(triangle, "centroid").heights, 6) == [8, 7]
    assert groups(names["first_way"], 2) == ["AB", "CD"]
    assert groups(names["other_way"], 2) == ["ABC", "D"]
    single = ds.cluster(tied, "single")
    assert single.cut(height=2).equals(single.choose(0, ("B", "C")).cut(height=2))
    assert ds.cluster([0, 2, 5, 11, 21], "weighted").heights[2:].tolist() == [8, 14]


def lesson_3(villages, closest_pair, complete_update, pairs_examined, products, **names):
    assert closest_pair(villages) == (0, 3)
    assert complete_update(villages[0], villages[3], 1, 1).tolist() == [3, 8, 14, 3, 11]
    assert np.allclose(names["my_heights"], names["scipy_heights"])
    assert pairs_examined(100) == 166_650
    assert round(pairs_examined(200) / pairs_examined(100)) == 8
    halfway = ds.cluster(products, names["midrange"])
    assert groups(halfway, 2) == ["PWBT", "MR"]
    assert round(halfway.step(3).matrix["Monitor"].iloc[0]) == 39
    hausdorff = ds.cluster(products, names["hausdorff"]).step(2).matrix
    complete = ds.cluster(products, "complete").step(2).matrix
    assert np.allclose(hausdorff.iloc[2:], complete.iloc[2:])
    assert rounded([hausdorff.iloc[0, 1], complete.iloc[0, 1]], 2) == [17.49, 18.68]


def lesson_4(products, reordered, blobs, seven_groups, no_groups, trees, elbows, scores, **names):
    swivelled = ds.cluster(reordered, "average")
    assert swivelled.leaf_order[:3] == ("Monitor", "Rug", "Phone")
    assert ds.cluster(products, "average").leaf_order[-2:] == ("Monitor", "Rug")
    assert np.linalg.norm(products.loc["Phone"] - products.loc["Rug"]) == pdist(products).max()
    assert np.allclose(swivelled.heights, ds.cluster(products, "average").heights)
    assert round(swivelled.heights[-1], 1) == 47.2
    blob_tree = ds.cluster(blobs, "average")
    assert rounded(blob_tree.heights[-3:-1], 1) == [1.8, 6.6]
    assert blob_tree.suggest_k("longest gap") == 3
    seven, rules = ds.cluster(seven_groups, "ward"), ("longest gap", "height ratio")
    assert [seven.suggest_k(rule) for rule in rules] == [2, 7]
    assert sizes(seven.cut(k=7)) == [20] * 7
    assert min(map(trees["no groups"].suggest_k, rules)) > 1
    with pytest.warns(UserWarning, match="no real clusters"):
        trees["no groups"].suggest_k()
    # Each of Ward's merges adds half its squared height to the sum of squares.
    assert np.allclose(elbows["no groups"], np.cumsum(trees["no groups"].heights ** 2 / 2)[:-9:-1])
    sharp, gentle = (-np.diff(elbows[name]) for name in trees)
    assert sharp[1] > 20 * sharp[2] and (gentle[:-1] < 3 * gentle[1:]).all()
    assert (scores["three blobs"].idxmax(), round(scores["three blobs"].max(), 2)) == (3, 0.8)
    assert scores["no groups"].between(0.3, 0.4).all()
    birds, species = names["penguin_tree"], names["penguins"].groups
    falls = -np.diff(names["sums_of_squares"](birds))
    assert falls[0] > 5 * falls[1] and birds.silhouettes(max_k=8).idxmax() == 2
    assert adjusted_rand_score(species == "Gentoo", birds.cut(k=2)) > 0.9
    assert len(birds.heights) == 341
    verdicts = [tree.recommendation for tree in (seven, birds, trees["no groups"])]
    assert [verdict.doubtful for verdict in verdicts] == [False, False, True]
    assert [verdict.k for verdict in verdicts[:2]] == [7, 2]
    methods = "single", "complete", "average", "ward"
    assert (
        max(methods, key=lambda m: ds.cluster(birds.data, m).cophenetic_correlation()) == "average"
    )


def lesson_5(line, count_splits, urge_to_leave, every_split, found_best, **_):
    products = ds.cluster(ds.datasets.products(), "divisive")
    assert [groups(products, k) for k in (2, 3)] == [["PWBT", "MR"], ["PWBT", "M", "R"]]
    assert rounded(products.heights[1:3], 1) == [30.5, 18.7]
    seconds = count_splits(100) / 1e9
    assert round(seconds / 1e20) == 6 and seconds > 1000 * 13.8e9 * 365.25 * 86400
    matrix = squareform(pdist(np.c_[line]))
    assert (matrix.sum(axis=1).argmax(), matrix[0].sum() / 5) == (0, 13.2)
    urges = [urge_to_leave(matrix, item, [1, 2, 3, 4, 5], [0]) for item in range(1, 6)]
    assert urges == [0.75, -4.5, -7, -11.5, -11.75]
    urges = [urge_to_leave(matrix, item, [2, 3, 4, 5], [0, 1]) for item in range(2, 6)]
    assert np.isclose(urges[0], 19 / 3 - 6.5) and urges[0] == max(urges)
    diana, agnes = ds.cluster(line, "divisive"), ds.cluster(line, "average")
    assert (groups(diana, 2), diana.heights[0]) == (["AB", "CDEF"], 19)
    assert groups(agnes, 2) == ["A", "BCDEF"]
    assert diana.count(height=12) == agnes.count(height=12) == 2
    assert [groups(diana, k) == groups(agnes, k) for k in (2, 3, 4)] == [False, False, True]
    assert len({split.tobytes() for split in every_split}) == 511
    assert found_best == {"divisive": 22, "average": 19, "ward": 18}


def lesson_6(methods, moons, rings, ring_cuts, bridge, unequal, outlier, sweep, dbscan, **names):
    def cuts(data, k=2):
        return {method: ds.cluster(data, method).cut(k=k) for method in methods}

    def succeeding(data, results, ignoring=""):
        kept = (data.groups != ignoring).to_numpy()
        truth = data.groups[kept]
        return [m for m, cut in results.items() if adjusted_rand_score(truth, cut[kept]) == 1]

    blobs = ds.datasets.blobs()
    assert succeeding(blobs, cuts(blobs, 3)) == methods
    assert succeeding(moons, cuts(moons)) == succeeding(rings, ring_cuts) == ["single"]
    upper, lower = (moons.coordinates[moons.groups == side] for side in ("upper", "lower"))
    assert pdist(upper).max() > cdist(upper, lower).min(axis=1).max()
    assert sizes(bridge.groups) == [12, 40, 40]
    assert sizes(cuts(bridge)["single"]) == [1, 91]
    assert succeeding(bridge, cuts(bridge), ignoring="bridge") == methods[1:]
    assert groups(ds.cluster(names["two_groups"], "single"), 2) == ["ABCD", "EFGH"]
    assert round(ds.cluster(names["two_groups"], "single").heights[-2], 2) == 2.55
    bridged = [*names["two_groups"], [4, 0.7], [6, 0.9]]
    assert groups(ds.cluster(bridged, "single"), 2) == ["ABCEFGHIJ", "D"]
    assert groups(ds.cluster(bridged, "ward"), 2) == ["ABCDI", "EFGHJ"]
    assert succeeding(unequal, cuts(unequal)) == ["single", "average"]
    whole = pdist(unequal.coordinates[unequal.groups == "large"]).max()
    assert ds.cluster(unequal, "complete").heights[-2] < whole
    assert [sizes(cut) for cut in cuts(outlier).values()] == [[1, 60]] * 3 + [[30, 31], [1, 60]]
    assert succeeding(outlier, cuts(outlier, 3)) == methods
    assert sweep.eq("OUTLIER").idxmax(axis=1).tolist() == [4, 8, 6, 25, 6]
    right_blob = outlier.groups.tolist().index("right")
    for cut in (cuts(outlier)["ward"].to_numpy(), names["k_means"](outlier.coordinates, 2)):
        assert cut[-1] == cut[right_blob]
    assert np.flatnonzero(dbscan.fit_predict(outlier.coordinates) < 0).tolist() == [60]
    found = dbscan.fit_predict(bridge.coordinates)
    assert set(bridge.groups[found < 0]) == {"bridge"} and set(found) == {-1, 0, 1}
    truth, clusters = names["in_truth"], names["in_clusters"]
    assert [len(truth), len(clusters), len(truth & clusters)] == [6, 7, 4]
    by_hand = (4 - 6 * 7 / 15) / (6.5 - 6 * 7 / 15)
    assert np.isclose(adjusted_rand_score([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 1]), by_hand)
    assert round(by_hand, 2) == 0.32 and names["wines"].coordinates.shape == (178, 13)
    on_wines = pd.DataFrame(names["on_wines"]).T
    assert on_wines["adjusted Rand index"].tolist() == [-0.01, 0.58, -0.01, 0.79, 0.56]
    assert on_wines["sizes"]["single"] == on_wines["sizes"]["average"] == [174, 3, 1]


def lesson_7(customers, tree, penguins, species_by_cluster, sales, ours, my_tree, **names):
    assert (len(customers), customers.columns) == (200, ("income", "spending"))
    assert rounded(tree.heights[-5:-3], 0) == [84, 249]
    assert tree.suggest_k() == tree.silhouettes().idxmax() == 5
    profile = tree.profile(k=5)
    assert rounded([*profile["income"][[1, 3]], profile["spending"][3]], 0) == [91, 91, 18]
    assert tree.assign(names["newcomers"], k=5).tolist() == [2, 4]
    variances = pd.Series(penguins.coordinates.var(axis=0), penguins.columns)
    assert variances["body_mass_g"] / variances.sum() > 0.9995
    assert ds.points(names["in_kilograms"]).summary.dominant == "flipper_length_mm"
    assert species_by_cluster["unscaled"].idxmax(axis=1).tolist()[:2] == [0, 0]
    assert species_by_cluster["scaled"].max().sum() == 342 - 11
    size, shape = (ds.cluster(sales, "average", metric=m) for m in ("euclidean", "correlation"))
    assert (size.cut(k=2).tolist(), shape.cut(k=2).tolist()) == ([0, 1, 0, 1], [0, 0, 1, 1])
    assert rounded(shape.heights, 0) == [0, 0, 2]
    for theirs in (names["from_scipy"], names["from_sklearn"]):
        assert adjusted_rand_score(ours, theirs) == 1 and (ours != theirs).any()
    assert "affinity" not in names["model"].get_params()
    assert [len(set(names[cut])) for cut in ("in_scipy", "in_sklearn")] == [2, 3]
    assert names["tie_results"][0] != names["tie_results"][1]
    assert (my_tree.suggest_k(), my_tree.recommendation.other_k) == (3, 2)
    assert adjusted_rand_score(penguins.groups, my_tree.cut(k=3)) > 0.9
    assert adjusted_rand_score(penguins.groups == "Gentoo", my_tree.cut(k=2)) == 1


def lesson_8(drinks, counts, cosine, speeches, word_counts, raw_similarities, tree, **names):
    assert rounded(ds.cluster(drinks, "single").heights[:2], 6) == [0.8, 0.6]
    assert round(pdist(counts).min(), 1) == round(pdist(counts)[1], 1) == 2.2
    note, speech, tax = counts.to_numpy()
    assert rounded([cosine(note, speech), cosine(note, tax)], 2) == [0.99, 0.71]
    assert round(raw_similarities.min(), 2) == 0.79
    assert set(word_counts.idxmax(axis=1)) <= {"the", "of", "and", "to"}
    first_partners = tree.hierarchy.children[(tree.hierarchy.children < 16).any(axis=1)]
    presidents = speeches["president"].to_numpy()[first_partners]
    assert (presidents[:, 0] == presidents[:, 1]).all()
    assert tree.cut(k=4).tolist() == [0] * 4 + [1, 1, 2, 2] + [3] * 8
    depression, war, modern = tree.step_with(4).matrix.to_numpy()[1:, 1:]
    assert depression[1] < min(modern[:2]) < war[0] + 0.05
    terms = [set(words.split(", ")) for words in tree.profile(k=4)["terms"]]
    assert {"work", "relief", "recovery"} <= terms[1] and {"war", "fighting"} <= terms[2]
    assert "ve" in terms[3]
    assert rounded(ds.cluster(ds.documents(names["texts"])).heights, 6) == [1, 0, 0]


def lesson_9(in_units, villages, edges, sixty, orders, clink, cut_pointers, share_mutual, **_):
    assert [in_units(8 * n * n) for n in (250_000, 10**7)] == ["500 GB", "800 TB"]
    assert np.allclose([edge[0] for edge in edges], ds.cluster(villages, "single").heights)
    exact = ds.cluster(sixty, "complete")
    assert not any(exact.step(number).ties for number in range(59))
    cuts = [exact.cut(k=4).to_numpy()]
    cuts += [cut_pointers(*clink(sixty[order]), k=4)[order.argsort()] for order in orders]
    assert len({pd.factorize(cut)[0].tobytes() for cut in cuts}) == 4
    widest = [max(pdist(sixty[cut == n]).max(initial=0) for n in set(cut)) for cut in cuts]
    assert widest[0] < min(widest[1:])
    assert 0.58 < share_mutual < 0.65


def lesson_10(random_tree, p_value, gaps, stabilities, shapes, penguins, evidence, **names):
    characters = random_tree.profile(k=4)["stands out"].str.split(", ").map(frozenset)
    assert len(set(characters)) == 4
    assert p_value < 1e-41
    grouped, shapeless = gaps.values()
    assert grouped["suggested"].idxmax() == grouped["gap"].idxmax() == 5
    assert shapeless["suggested"].idxmax() == shapeless["gap"].idxmax() == 1
    assert shapeless["gap"].min() > 0.2, "the box of noise is no longer looser than the data's"
    five, seven, random = stabilities
    assert five.min() > 0.9 and seven[:5].min() >= 0.75 > random.max() and seven[5:].max() < 0.6
    assert sizes(names["customer_tree"].cut(k=7))[:3] == [3, 4, 24]
    long, lopsided, pair = trees = [ds.cluster(points, "ward") for points in shapes.values()]
    assert long.stability(2).min() >= 0.75 and lopsided.suggest_k("gap statistic") > 2
    assert [tree.evidence().doubtful for tree in trees] == [True, True, False]
    assert pair.suggest_k() == 2
    assert (evidence.k, evidence.recommendation.other_k, evidence.doubtful) == (3, 2, False)
    assert list(evidence.suggestions.values()) == [2, 2, 2, 5]
    assert evidence.by_cluster["stability"].min() >= 0.75
    tree = names["penguin_tree"]
    assert adjusted_rand_score(penguins.groups == "Gentoo", tree.cut(k=2)) == 1
    assert adjusted_rand_score(penguins.groups, tree.cut(k=3)) > 0.9


def lesson_11(dna, tree, differences, with_clock, fast_south, fast_dna, long_dna, **_):
    assert [differences(dna["north"], dna[other]) for other in ("south", "west")] == [2, 7]
    assert tree.heights[:2].tolist() == [2, 5]
    assert tree.to_newick() == "(((north:1,south:1):1.5,east:2.5):1.5,west:4);"
    assert 20 <= with_clock[30] <= 30 and with_clock[3000] == 50
    assert fast_south[30] > 5 and fast_south[3000] == 0
    assert [groups(ds.cluster(fast_dna), k) for k in (3, 2)] == [["ne", "s", "w"], ["new", "s"]]
    north, south, east = fast_dna.values[3, :3]
    assert abs(north - east) < 0.05 * north and south > 1.4 * north
    assert long_dna.values[0, 3] < 0.9 * 600
