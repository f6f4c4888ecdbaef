import re
import warnings
from xml.etree import ElementTree

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.figures.draw import as_png
from dendrostep.figures.export import save_scenes
from dendrostep.figures.fonts import drawable, plain_text
from dendrostep.scene.picture import Box, Picture, Raster
from dendrostep.scene.step_view import Focus
from dendrostep.scene.tree_view import TreeView
from matplotlib import font_manager
from PIL import Image, ImageSequence
from samples import awkwardly_labelled, blobs, book


def words_in(path):
    return [part.text for part in ElementTree.parse(path).iter() if part.text]


def pages_in(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_a_still_is_of_the_format_named(name, start, tmp_path):
    with warnings.catch_warnings(action="error", category=UserWarning):
        ds.Stepper(awkwardly_labelled(), step=2).save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_an_svg_shows_this_step_with_labels_as_text(tmp_path):
    ds.Stepper(awkwardly_labelled(), step=2).save(str(tmp_path / "a.svg"))
    elements = list(ElementTree.parse(tmp_path / "a.svg").iter())
    assert {"$5 and $6", r"$\bad{$", "Step 2 of 5 · 4 clusters"} <= {part.text for part in elements}
    assert not any(part.tag.endswith(("img", "script")) for part in elements)


def test_a_control_character_in_a_label_leaves_an_svg_readable(tmp_path):
    ds.Stepper([1, 2, 4], labels=["a\x01", "b", "c"]).save(tmp_path / "a.svg")
    assert "b" in words_in(tmp_path / "a.svg")


@pytest.mark.parametrize("text", ["東京", "กรุงเทพ", "서울", "Ωμέγα", "\U000f0000"])
def test_every_letter_that_is_drawn_is_in_a_font(text):
    families = plain_text(text)["fontfamily"]
    paths = [font_manager.findfont(font_manager.FontProperties(family=[name])) for name in families]
    known = {code for path in paths for code in font_manager.get_font(path).get_charmap()}
    assert {*map(ord, drawable(text))} <= known and len(drawable(text)) == len(text)
    assert drawable("Ωμέγα") == "Ωμέγα"


def test_an_image_lies_the_right_way_up(tmp_path):
    picture = Picture(40, 40)
    picture.rasters.append(Raster(Box(0, 0, 20, 40), np.array([[15], [0]], np.uint8)))
    (tmp_path / "a.png").write_bytes(as_png(picture))
    with Image.open(tmp_path / "a.png") as image:
        seen = [image.getpixel(spot) for spot in [(20, 20), (20, 60), (60, 20)]]
    assert seen[0][0] < 110 and 240 < seen[1][0] < 255 and seen[2] == (255, 255, 255)


@pytest.mark.parametrize("panel", [None, "matrix"])
def test_a_slide_is_sixteen_by_nine_in_every_format(panel, tmp_path):
    w = ds.Stepper(book())
    for suffix in ("png", "gif", "pdf", "svg"):
        w.save(tmp_path / f"a.{suffix}", steps=[1], panel=panel)
    with Image.open(tmp_path / "a.png") as png, Image.open(tmp_path / "a.gif") as gif:
        assert (png.size, gif.size) == ((1920, 1080), (1280, 720))
    page = re.search(rb"/MediaBox \[(.*?)\]", (tmp_path / "a.pdf").read_bytes())[1]
    assert [*map(float, page.split())] == pytest.approx([0, 0, 960, 540])
    svg = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert (svg.get("width"), svg.get("height")) == ("960", "540")


def test_one_panel_alone(tmp_path):
    w = ds.Stepper(book())
    w.save(tmp_path / "a.svg", panel="dendrogram", steps=3)
    words = words_in(tmp_path / "a.svg")
    assert "Dendrogram" in words and "3" in words and not {"Points", "Proximity matrix"} & {*words}


def test_a_gif_has_a_frame_for_each_step(tmp_path):
    w = ds.Stepper([1, 2, 4], step=1)
    w.save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert len({frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(gif)}) == 3
    assert w.step == 1


def test_a_gif_has_the_colours_of_a_png_on_pure_white(tmp_path):
    w = ds.Stepper(blobs(40))
    w.save(tmp_path / "a.gif", steps=[0, 30])
    w.save(tmp_path / "a.png", steps=[30])
    with Image.open(tmp_path / "a.gif") as gif, Image.open(tmp_path / "a.png") as png:
        gif.seek(1)
        frame = gif.convert("RGB")
        seen, wanted = (np.asarray(each.resize((32, 18)), int) for each in (frame, png))
    assert frame.getpixel((0, 0)) == (255, 255, 255) and np.abs(seen - wanted).max() < 16


def test_a_pdf_has_a_page_for_each_step_asked_for(tmp_path):
    w = ds.Stepper([1, 2, 4])
    for steps, pages in [(None, 1), ("all", 3)]:
        w.save(tmp_path / "a.pdf", steps=steps, panel="scatter")
        assert pages_in(tmp_path / "a.pdf") == pages


def test_a_divisive_gif_shows_every_move(tmp_path):
    w = ds.Stepper(book(), "divisive")
    w.save(tmp_path / "a.gif", steps=[0], panel="scatter")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 1 + len(w.tree.state(0).moves)


@pytest.mark.parametrize(("focus", "pages"), [(Focus(moves=1), 4), (Focus(predict=True), 2)])
def test_a_pdf_opens_each_merge_up_if_the_widget_does(focus, pages, tmp_path):
    save_scenes(tmp_path / "a.pdf", TreeView(ds.cluster(book())), 0, focus, [0, 1], "matrix", None)
    assert pages_in(tmp_path / "a.pdf") == pages


def test_a_slide_saved_in_predict_only_asks(tmp_path):
    ds.Stepper(book(), predict=True).save(tmp_path / "a.svg", steps=1)
    words = words_in(tmp_path / "a.svg")
    assert "Which two clusters merge next?" in words and "closest" not in words


@pytest.fixture(scope="module")
def large():
    return ds.Stepper(blobs(510))


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("a.docx", {}, ".png"),
        ("nowhere/a.png", {}, "no folder"),
        ("a.gif", {}, "up to 500"),
        ("a.pdf", {"steps": "all"}, "up to 500"),
        ("a.gif", {"steps": []}, "empty"),
        ("a.gif", {"steps": 3}, r"steps=\[3\]"),
        ("a.gif", {"steps": "3"}, "a list or a range"),
        ("a.gif", {"steps": 2.5}, "a list or a range"),
        ("a.html", {"steps": [600]}, "from 0 to 509"),
        ("a.png", {"steps": [1, 2]}, "one step"),
        ("a.png", {"panel": "dendogram"}, "Did you mean 'dendrogram'"),
    ],
)
def test_a_refused_save_writes_nothing(large, name, options, words, tmp_path):
    with pytest.raises(ds.InputError, match=words):
        large.save(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_path_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "taken.svg").mkdir()
    for widget in (ds.Stepper(book()), ds.Compare(book())):
        with pytest.raises(ds.InputError, match="taken.svg"):
            widget.save(tmp_path / "taken.svg")
