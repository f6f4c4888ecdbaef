import dendrostep as ds
import pandas as pd
import pytest
from dendrostep.data.texts import weights_of
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

TEXTS = [
    "The cat purrs.",
    "Stocks fell, and the bank fell",
    "A cat purrs, a Cat naps",
    "bank stocks",
]


@pytest.mark.parametrize("stop_words", [None, "english", ["the", "cat"]])
def test_similarities_equal_scikit_learn(stop_words):
    data = ds.documents(TEXTS, stop_words=stop_words)
    weights = TfidfVectorizer(stop_words=stop_words).fit_transform(TEXTS)
    assert data.values == pytest.approx(cosine_similarity(weights))
    assert (data.values == data.values.T).all()


def test_the_most_alike_merge_first_and_the_cut_joins_back():
    table = pd.DataFrame({"text": TEXTS, "title": list("pqrs")}, index=[9, 7, 5, 3])
    tree = ds.cluster(ds.documents(table["text"], labels=table["title"]))
    assert tree.step(2).clusters == (("p", "r"), ("q", "s"))
    assert tree.heights[0] > tree.heights[-1]
    assert tree.cut(k=2).to_dict() == {9: 0, 7: 1, 5: 0, 3: 1}
    assert tree.table(k=2)["text"].tolist() == TEXTS
    assert tree.profile(k=2)["terms"][0].startswith("cat, purrs")


def test_chinese_needs_no_spaces():
    tree = ds.cluster(ds.documents(["我喜欢小猫", "股票市场下跌", "小猫喜欢睡觉", "今天股票上涨"]))
    assert tree.cut(k=2).tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["a cat", "", "a dog"], r"Text 1 \('B'\)"),
        ({"one": "a cat", "two": None}, r"Text 1 \('two'\)"),
        (["a cat", "?!"], "no words"),
        ("one long text", "one string for each"),
        ([], "no texts"),
    ],
)
def test_errors_name_the_text(texts, message):
    with pytest.raises(ds.InputError, match=message):
        ds.documents(texts)


@pytest.mark.parametrize("words", [("बिल्ली", "सोती"), ("பூனை", "தூங்கும்")])
def test_words_keep_their_combining_marks(words):
    assert set(ds.documents([" ".join(words), words[0]]).terms) == set(words)


def test_a_new_text_is_weighed_as_the_old_ones_were():
    texts = ["cats purr and purr", "dogs bark", "the cats and dogs"]
    data = ds.documents(texts, stop_words=["and"])
    assert weights_of(data, texts)[0].toarray() == pytest.approx(data.weights.toarray())
    with pytest.raises(ds.InputError, match="no word"):
        weights_of(data, "trout swim")
