"""Nothing moves under the pointer, and an edit loses nothing of the user's table."""

import re

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.scene.sizes import Size
from dendrostep.ui.stepping.bars import footer_html
from dendrostep.ui.stepping.session import Session
from samples import MAIN_METHODS

BRIDGE = {"x": [1, 2, 1, 2, 9, 10, 9, 10, 5], "y": [1, 1, 2, 2, 1, 1, 2, 2, 7]}
ROOMS = [Size(352, 844), Size(845, 720), Size(900, 720), Size(1750, 1080)]


def session_of(data, method, mode, room=ROOMS[1]):
    session = Session(ds.cluster(data, method))
    session.size = room
    session.switch(mode, True)
    return session


@pytest.mark.parametrize("room", ROOMS)
@pytest.mark.parametrize("options", [{}, {"scale": True}, {"metric": "gower"}])
def test_a_point_stays_where_it_is_dropped_and_nothing_else_moves(options, room):
    session = session_of(ds.points(BRIDGE, **options), "single", "edit", room)
    session.go_to(7)
    arrangement, box = session.view.arrangement, session.view.placement.box.grown(-4)
    expected, chance = session.view.placement.pixels.tolist(), np.random.default_rng(0)
    first = list(expected)
    for turn in range(24):
        spot = chance.uniform(box[:2], box[2:])
        if turn < 8:
            session.move_point(8, *spot, continues=turn > 0)
            expected[8] = spot
        elif turn % 5:
            session.add_point(*spot)
            expected.append(spot)
        else:
            session.delete_point(0)
            session.use(MAIN_METHODS[turn % 3])
            del expected[0]
        assert session.view.arrangement == arrangement
        assert np.abs(session.view.placement.pixels - expected).max() <= 0.5
    while session.before_edits:
        session.undo()
    assert np.allclose(session.view.placement.pixels, first)


def test_scaled_points_are_scaled_afresh_and_true_to_scale_once_the_edit_ends():
    w = ds.Stepper(BRIDGE, "average", edit=True, scale=True)
    w._session.move_point(8, *w._session.view.placement.pixels[5] + (0, -20))
    w.edit = False
    assert np.allclose(w.tree.heights, ds.cluster(w.points, "average", scale=True).heights)
    across, up = w._session.view.placement.frame
    assert across(1) - across(0) == pytest.approx(up(0) - up(1))


@pytest.mark.parametrize("room", ROOMS[:2])
@pytest.mark.parametrize("method", MAIN_METHODS)
def test_a_cut_that_is_dragged_down_never_leaves_fewer_clusters(method, room):
    session = session_of(ds.datasets.customers(), method, "cut", room)
    counts = []
    for y in np.arange(20, session.view.sizes["dendrogram"].height, 3):
        session.drop_cut_line(y)
        counts.append(session.step.k)
    assert counts == sorted(counts) and counts[0] == 1 and counts[-1] > 150


def test_a_modes_buttons_keep_their_places():
    def buttons():
        return re.findall(r'<button[^>]*data-action="(\w+)', footer_html(session))[:5]

    session = session_of(BRIDGE, "single", "edit")
    session.switch("cut", True)
    before = buttons()
    for gesture in [lambda: session.pick((0,)), *[session.delete_selected] * 2]:
        gesture()
        assert buttons() == before == ["add", "delete", "undo", "suggest", "gap"]
    assert len(session.tree.data) == 8


def test_points_keep_the_labels_that_were_given():
    w = ds.Stepper([[0, 0], [1, 0], [5, 5]], labels=["ant", "bee", "cat"], edit=True)
    assert w.points["label"].tolist() == ["ant", "bee", "cat"]
    w._session.delete_point(1)
    w._footer.actions["add"]()
    assert w.points["label"].tolist() == ["ant", "cat", "New 1"]
    assert ds.points(w.points, labels="label").labels == w.tree.data.labels


@pytest.mark.parametrize("scale", [False, True])
def test_an_edited_table_keeps_its_other_columns_and_rows(scale):
    table = pd.DataFrame(
        {
            "id": [1001, 1002, 1003, 1004, 1005],
            "town": ["Ayr", "Bath", "Cork", "Derby", "Ely"],
            "x": [0.1, 20, 30.7, 41, np.nan],
            "floor": [3, 1, 4, 1, 5],
            "y": [7, 1, 9, 3, 2],
        }
    )
    options = {"labels": "id", "columns": ["x", "y"], "missing": "drop", "scale": scale}
    w = ds.Stepper(table, edit=True, **options)
    w._session.delete_point(1)
    w._session.move_point(1, *w._session.view.placement.box.centre)
    w._footer.actions["add"]()
    (x, y), lines = w.points.iloc[-1, 1:], w.tree.table(k=1).to_csv().splitlines()
    assert lines == [
        ",id,town,x,floor,y,cluster",
        "0,1001,Ayr,0.1,3,7.0,0",
        f"2,1003,Cork,{x},4,{y},0",
        "3,1004,Derby,41.0,1,3.0,0",
        "4,1005,Ely,,5,2.0,",
        f"5,1006,,{x},,{y},0",
    ]
    assert (x, y) == (round(x, 2), round(y, 2))


def test_a_table_with_an_unused_category_can_be_edited():
    table = pd.DataFrame({"x": [1, 2, 7, 8, 9], "y": [1, 2, 3, 4, 9], "kind": list("uuvvv")})
    w = ds.Stepper(table, edit=True)
    w._footer.actions["add"]()
    assert "6 rows" in w._about.html and "kind" in w._about.html


def test_a_whole_drag_is_one_edit_even_if_part_of_it_is_refused():
    w = ds.Stepper({"x": [0, 0, 4], "y": [0, 1, 3]}, edit=True, scale=True)
    canvas, before = w._panels.scatter, w.points
    places = w._session.view.placement.pixels / (canvas.picture.width, canvas.picture.height)
    drag = canvas.overlay.actions["drag"]
    drag(*places[2], places[0][0], places[2][1], False)
    assert "one value" in w._footer.html and w.points.equals(before)
    for share in (0.3, 0.6):
        drag(*places[2], *(places[2] + share * (places[1] - places[2])), share == 0.6)
    assert w.points["x"][2] == pytest.approx(1.6, abs=0.05)
    w._footer.actions["undo"]()
    assert w.points.equals(before) and not w._session.before_edits
