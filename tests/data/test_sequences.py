"""`ds.sequences`: the count of differences, from whatever form the sequences come in."""

import io
from itertools import combinations

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from Bio import AlignIO
from Bio.Align import PairwiseAligner
from Bio.Phylo.TreeConstruction import DistanceCalculator
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

INSECTS = {"ant": "ACGTACGT", "bee": "ACGTACGA", "fruit fly": "TC-TACCA"}
COUNTS = [[0, 1, 4], [1, 0, 3], [4, 3, 0]]
FASTA = ">ant\nACGTACGT\n>bee\nACGTACGA\n>fruit fly\nTC-TACCA\n"
UNTIDY = "; made up\n\n> ant \nacgt\nacgt\n\n>bee\nACGT ACGA \n>fruit fly\nTC-\nTACCA"


def count(one, other):
    return ds.sequences([one, other]).values[0, 1]


@pytest.mark.parametrize(
    "content",
    [
        FASTA.encode(),
        UNTIDY.encode(),
        UNTIDY.replace("\n", "\r\n").encode("utf-8-sig"),
        FASTA.replace("\n", "\r\n").encode("utf-16"),
        FASTA.replace("\n", "\r").encode(),
    ],
    ids=["plain", "untidy", "Windows", "Notepad's Unicode", "old Mac"],
)
def test_a_file_as_people_save_it_gives_the_same_as_a_dict(content, tmp_path):
    (path := tmp_path / "insects.fasta").write_bytes(content)
    for source in (path, str(path), io.BytesIO(content), content, UNTIDY, INSECTS):
        data = ds.sequences(source)
        assert (data.labels, data.values.tolist()) == (tuple(INSECTS), COUNTS)


def test_a_list_has_letters_for_labels_and_a_column_keeps_its_index():
    assert ds.sequences(list(INSECTS.values())).labels == ("A", "B", "C")
    table = pd.DataFrame({"name": list(INSECTS), "dna": list(INSECTS.values())}, index=[7, 3, 5])
    data = ds.sequences(table["dna"], labels=table["name"].sort_index())
    assert data.labels == tuple(INSECTS)
    assert ds.cluster(data).cut(k=2).to_dict() == {7: 0, 3: 0, 5: 1}


@pytest.mark.parametrize("alphabet", ["ACGT-", "ACDEFGHIKLMNPQRSTVWY", "01"])
def test_the_tree_is_scipys_on_hamming_distances(alphabet):
    codes = np.random.default_rng(0).integers(len(alphabet), size=(40, 3000))
    data = ds.sequences(["".join(alphabet[code] for code in row) for row in codes])
    counts = np.round(pdist(codes, "hamming") * 3000)
    assert np.array_equal(squareform(data.values), counts)
    assert np.array_equal(ds.cluster(data, "single").heights, linkage(counts, "single")[:, 2])


@given(st.lists(st.text("ACGTacgt-N?", min_size=6, max_size=6), min_size=2, max_size=5))
def test_a_site_counts_when_both_letters_are_known_and_unlike(texts):
    texts = ["A" + text for text in texts]
    data = ds.sequences(texts)
    for (a, b), value in np.ndenumerate(data.values):
        pairs = enumerate(zip(texts[a].upper(), texts[b].upper(), strict=True))
        sites = [site for site, (x, y) in pairs if x != y and not {x, y} & {"N", "?"}]
        assert (value, data.differences(a, b)[0].tolist()) == (len(sites), sites)


def test_what_is_unknown_depends_on_the_alphabet():
    assert count("ACGTN", "ACGAA") == count("ACGTR", "ACGAA") == count("ACGUA", "ACGTC") == 1
    assert count("MKVLN", "MKVLA") == 1 and count("MKVLX", "MKVLA") == 0
    assert count("box", "boy") == count("01?1", "0110") == 1
    told = repr(ds.sequences(["AC-TN", "ACGTA"]))
    assert "5 sites, read as nucleotides" in told and "A gap" in told and "letter: N." in told


@pytest.mark.parametrize("texts", [["CAT", "RAT", "HAT", "BAT"], ["GATCAK", "GATCAR", "GATCAD"]])
def test_words_and_peptides_are_not_taken_for_dna_with_ambiguity_codes(texts):
    assert set(squareform(ds.sequences(texts).values)) == {1}


def test_counts_are_biopythons():
    rows = np.random.default_rng(0).choice(list("ACGT-"), (8, 200))
    fasta = "".join(f">s{number}\n{''.join(row)}\n" for number, row in enumerate(rows))
    shares = DistanceCalculator("identity").get_distance(AlignIO.read(io.StringIO(fasta), "fasta"))
    assert np.allclose(ds.sequences(fasta).values / 200, list(shares))


def test_edit_distance_gives_scipys_tree():
    aligner = PairwiseAligner(match_score=0, mismatch_score=-1, gap_score=-1)
    words = ["GATTACA", "GATACA", "CATTAG", "GAT", "TTACAGG"]
    data = ds.sequences(map(str.lower, words), metric=lambda a, b: -aligner.score(a, b))
    expected = linkage([-aligner.score(*pair) for pair in combinations(words, 2)], "average")
    assert np.allclose(ds.cluster(data, "upgma").heights, expected[:, 2])


def test_a_step_says_where_two_sequences_differ():
    step = ds.cluster(ds.sequences({**INSECTS, "wasp": "ACGTACNT"})).step(0)
    assert "where they differ at no site; 1 site with an unknown letter" in step.explanation
    assert step.arithmetic("ant", "bee").endswith("= 1, where they differ at site 8 (T/A)")
    assert "sites 1 (A/T), 3 (G/-), 7 (G/C) and 8 (T/A)" in step.arithmetic("ant", "fruit fly")
    assert "sites 1 (T/A), 3 (-/G)" in step.arithmetic("fruit fly", "ant")
    assert (
        "7 (A/C) and 93 more"
        in ds.cluster(ds.sequences(["A" * 100, "C" * 100])).step(0).explanation
    )


@pytest.mark.parametrize(
    "source, words",
    [
        (["ACG", "ACGT", "ACGA"], "not aligned: 'A' has a length of 3, and 'B' of 4.*metric="),
        (["ACGT", "..A."], "'B' has a '.'"),
        (["ACNN", "NNNT", "ACGT"], "'A' and 'B' cannot be compared.*Leave out 'B'"),
        (["ACGT", "NNNN"], "Leave out 'B'"),
        (["NNNN", "ACGT"], "'A' and 'B' cannot be compared.*Leave out 'A'"),
        (">ant\nACGT\n>bee\n", "'bee' must be a string"),
        (["ACGT", None], "'B' must be a string"),
        ("ant ACGT\nbee ACGA", "not FASTA: line 1"),
        ("missing.fasta", "no file 'missing.fasta'"),
        ({}, "no sequences"),
        (pd.DataFrame({"dna": ["AC", "AG"]}), "one column"),
    ],
)
def test_what_cannot_be_counted_is_refused_with_its_cause(source, words):
    with pytest.raises(ds.InputError, match=words):
        ds.sequences(source)


def test_a_function_measures_sequences_of_any_length():
    data = ds.sequences(["ac", "A C G", "ACGTT"], metric=lambda a, b: len(set(a) ^ set(b)))
    assert squareform(data.values).tolist() == [1, 2, 1]
    with pytest.raises(ds.InputError, match="must be a function"):
        ds.sequences(INSECTS, metric="levenshtein")


def test_sequences_are_not_taken_for_documents():
    with pytest.raises(ds.InputError, match="ds.sequences"):
        ds.documents(INSECTS)
    assert len(ds.documents(["cats purr", "dogs bark"])) == len(ds.documents(["tea", "ale"])) == 2


@pytest.mark.parametrize("call", [ds.cluster, ds.documents])
def test_unaligned_sequences_are_pointed_to_sequences_too(call):
    with pytest.raises(ds.InputError, match="ds.sequences"):
        call(["ACGTACGTAA", "ACGTAGTAA", "ACGTTTACGTAA"])
