"""Gestures in any order: every state that they reach draws, and agrees with itself."""

import random

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.scene.picture import PANEL_HEIGHT, PANEL_WIDTH
from samples import blobs

GRID = [[0, 0], [0, 1], [1, 0], [1, 1], [3, 0], [3, 1], [3, 1]]
DATA = {
    "one item": lambda: [[1, 2]],
    "two items": lambda: [[1, 2], [4, 6]],
    "inversion": lambda: [[0, 6], [5, 4], [1, 1]],
    "all equal": lambda: [[2, 2]] * 4,
    "ties": lambda: GRID,
    "scaled": lambda: ds.points(
        pd.DataFrame({"name": list("aabc"), "age": [20, 30, 60, 60], "pay": [1e3, 5e3, 2e3, 2e3]}),
        scale=True,
    ),
    "cosine": lambda: ds.points(np.add(GRID, (1, -1)), metric="cosine"),
    "similarities": lambda: ds.similarities("0.9\n-0.1 0.7\n0.65 0.6 0.4\n0.2 0.5 0.3 0.7"),
    "windowed matrix": lambda: np.round(blobs(21)),
    "zoomed dendrogram": lambda: np.round(blobs(61)),
}


def gesture(w, chance):
    """One thing that a viewer could do now."""
    bar, panels, session = w._toolbar, w._panels, w._session
    name = chance.choice(list(panels.canvases))
    x, y = chance.uniform(-20, PANEL_WIDTH + 20), chance.uniform(-20, PANEL_HEIGHT + 20)
    offers = [offer for offer in w._offers.buttons.values() if offer.layout.display != "none"]
    kind = chance.choice(["step", "slide", "method", "mode", "drag", *["offer", "click"] * 3])
    if kind == "step":
        chance.choice([bar.first, bar.back, bar.next, bar.next, bar.last]).click()
    elif kind == "slide":
        bar.slider.value = chance.choice(session.stage.steps)
    elif kind == "method":
        bar.method.value = chance.choice(bar.method.options)[1]
    elif kind == "mode":
        toggle = chance.choice(list(bar.modes.values()))
        toggle.value = not toggle.value
    elif kind == "offer":
        # A button can be pressed again before the browser has hidden it.
        chance.choice(offers + [chance.choice(list(w._offers.buttons.values()))]).click()
    elif kind == "drag":
        move = panels._move_line if name == "dendrogram" else panels._move_point
        handle = chance.randrange(len(w.tree.data))
        panels._rest_until = 0
        panels._dragged(move, handle, y, x, False)
        panels._dragged(move, handle, x, y, True)
    else:
        if (targets := panels.canvases[name].picture._targets) and chance.random() < 0.8:
            x, y = chance.choice(chance.choice(targets)[0]).reshape(2, 2).mean(axis=0)
        panels._clicked(name, x, y)


def check(w):
    bar, step, focus = w._toolbar, w.tree.state(w.step), w._session.focus
    assert (bar.slider.value, bar.method.value) == (w.step, w.method)
    assert all(toggle.value == getattr(w, mode) for mode, toggle in bar.modes.items())
    assert w._scene.narration.status.startswith(f"Step {w.step} of {len(w.tree.data) - 1} ")
    assert w.clusters.nunique() == step.k
    if step.pair_nodes and not w.tree.is_divisive:
        assert step.proximity(*step.pair_nodes) == pytest.approx(step.height, abs=1e-7)
    if focus.cut_height is not None:
        assert w.tree.cut(height=focus.cut_height).equals(w.clusters)
    for picture in w._scene.panels.values():
        for pen, xy in picture.strokes:
            drawn = xy[~np.isnan(xy).all(axis=1)]
            assert ((drawn > -15) & (drawn < PANEL_WIDTH + 15)).all(), pen
            assert not (w.predict and pen in ("next", "next-cell", "tie"))


def wander(name, seed, count):
    chance = random.Random(seed)
    w = ds.Stepper(DATA[name](), np.median)
    w.method = "average"
    for _ in range(count):
        gesture(w, chance)
        check(w)
    w.close()


@pytest.mark.parametrize("name", DATA)
def test_any_order_of_gestures_leaves_the_stepper_whole(name):
    wander(name, seed=name, count=30)
