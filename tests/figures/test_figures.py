from xml.etree import ElementTree

import dendrostep as ds
import matplotlib.pyplot as plt
import pytest
from PIL import Image, ImageSequence
from samples import awkwardly_labelled, blobs, book

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")  # a machine may have no Chinese font


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_a_still_is_of_the_format_named(name, start, tmp_path):
    ds.Stepper(awkwardly_labelled(), step=2).save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_an_svg_shows_this_step_with_labels_as_text(tmp_path):
    ds.Stepper(awkwardly_labelled(), step=2).save(str(tmp_path / "a.svg"))
    elements = list(ElementTree.parse(tmp_path / "a.svg").iter())
    assert {"$5 and $6", r"$\bad{$", "Step 2 of 5 · 4 clusters"} <= {part.text for part in elements}
    assert not any(part.tag.endswith(("img", "script")) for part in elements)


def test_a_gif_has_a_frame_for_each_step(tmp_path):
    w = ds.Stepper(book(), step=1)
    w.save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert len({frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(gif)}) == 5
    assert w.step == 1


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("a.docx", {}, ".png"),
        ("nowhere/a.png", {}, "no folder"),
        ("a.gif", {}, "up to 500"),
        ("a.gif", {"steps": []}, "empty"),
        ("a.html", {"steps": [600]}, "from 0 to 509"),
        ("a.png", {"steps": [1, 2]}, "one step"),
    ],
)
def test_a_refused_save_writes_nothing(name, options, words, tmp_path):
    with pytest.raises(ds.InputError, match=words):
        ds.Stepper(blobs(510)).save(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
