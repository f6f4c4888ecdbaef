"""Gestures in any order: every state that they reach draws, and agrees with itself."""

import json
import random
import re

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.scene.sizes import Size
from dendrostep.ui.parts.root import _parts
from dendrostep.ui.stepping.gestures import ARROWS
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


KEYS = [*ARROWS, "Shift+ArrowUp", "Home", "End", "PageDown", "Enter", "Delete"]
OFFERS = ["move", "take", "instead", "meet", "suggest", "gap", "add", "delete", "undo", "idle"]


def gesture(w, chance):
    """One thing that the browser could report now."""
    bar, footer, panels = w._toolbar, w._footer, w._panels
    canvas = chance.choice([panels.scatter, panels.dendrogram])
    x, y = (chance.uniform(-0.1, 1.1) for _ in "xy")
    kinds = [
        "bar",
        "slide",
        "method",
        "drag",
        "key",
        "size",
        "look",
        *["offer", "click", "cell"] * 2,
    ]
    kind, spot = chance.choice(kinds), (y, x)
    if canvas.picture.targets and chance.random() < 0.8:
        box = chance.choice(chance.choice(canvas.picture.targets)[0])
        spot = box.reshape(2, 2).mean(axis=0) / (canvas.picture.width, canvas.picture.height)
    if kind == "bar":
        bar.actions[chance.choice(re.findall(r'<button[^>]*data-action="(\w+)', bar.html))]()
    elif kind == "slide":
        bar.actions["slide"](chance.choice(w._session.tree_view.steps))
    elif kind == "method":
        bar.actions["method"](chance.choice(list(w._session.methods)))
    elif kind == "offer":
        # A button can be pressed again before the browser has taken it away.
        name = chance.choice(re.findall(r'data-action="(\w+)', footer.html) * 9 + OFFERS)
        args = {"instead": [chance.choice(w._session.view.tied_items or [0])], "idle": [w.step]}
        footer.actions[name](*args.get(name, []))
    elif kind == "drag":
        canvas.overlay.actions["drag"](*spot, y, x, False)
        canvas.overlay.actions["drag"](*spot, x, y, True)
    elif kind == "key":
        for key in chance.choices(KEYS, k=2):
            canvas.overlay.actions["key"](key)
    elif kind == "size":
        with w._acting():
            w._size = Size(*chance.choice([(420, 900), (850, 720), (1750, 1080)]))
    elif kind == "look":
        panels.matrix.actions["look"](x, y)
        panels.matrix.actions["key"](chance.choice(KEYS[:6]))
    elif kind == "cell":
        args = re.findall(r'data-args="(.*?)"', panels.matrix.html)
        panels.matrix.actions["pick"](*json.loads(chance.choice(args)))
    else:
        canvas.overlay.actions["click"](*spot)


def check(w):
    step, focus = w.tree.state(w.step), w._session.focus
    assert f'data-value="{w.step}"' in w._toolbar.html
    assert w._toolbar.html.count('aria-pressed="true"') == w.predict + w.cut + w.edit
    assert w._session.scene.narration.status.startswith(f"Step {w.step} of {len(w.tree.data) - 1} ")
    assert w.clusters.nunique() == step.k
    if step.pair_nodes and not w.tree.is_divisive:
        assert step.proximity(*step.pair_nodes) == pytest.approx(step.height, abs=1e-7)
    if focus.cut_height is not None:
        assert w.tree.cut(height=focus.cut_height).equals(w.clusters)
    assert not (
        w.predict and re.search('<t[dh][^>]* class="[^"]*ds-(next|tie)', w._panels.matrix.html)
    )
    for picture in w._session.scene.panels.values():
        for pen, xy in picture.strokes:
            drawn = xy[~np.isnan(xy).all(axis=1)]
            assert ((drawn > -15) & (drawn - (picture.width, picture.height) < 15)).all(), pen
            assert not (w.predict and pen in ("next", "tie"))


def check_forecast(w, action):
    """What the browser would show at once is what the kernel goes on to send."""
    w._footer.actions["idle"](w.step)
    if (forecast := w._toolbar.forecasts["actions"].get(action)) is None:
        return
    parts = {part.model_id: part for part in _parts(w)}
    expected = {id: part.get_state() | forecast.get(id, {}) for id, part in parts.items()}
    w._toolbar.actions[action]()
    for id, part in parts.items():
        assert as_sent(part.get_state()) == as_sent(expected[id]), type(part)


def as_sent(state):
    return json.dumps(state, default=lambda view: bytes(view).hex(), sort_keys=True)


def wander(name, seed, count):
    chance = random.Random(seed)
    w = ds.Stepper(DATA[name](), np.median)
    w.method = "average"
    for turn in range(count):
        gesture(w, chance)
        check(w)
        if turn % 6 == 0 and isinstance(w.method, str):
            check_forecast(w, chance.choice(["next", "back"]))
    w.close()


@pytest.mark.slow
@pytest.mark.parametrize("name", DATA)
def test_any_order_of_gestures_leaves_the_stepper_whole(name):
    wander(name, seed=name, count=30)
