"""The playground's controls, without a browser."""

import re
from datetime import UTC, datetime

import dendrostep as ds
import ipywidgets
import pytest
from dendrostep.ui.playground import SETS


@pytest.fixture
def playground():
    before = set(ipywidgets.widgets.widget._instances)
    widget = ds.Playground()
    yield widget
    widget.close()
    assert set(ipywidgets.widgets.widget._instances) <= before


def paste(playground, text):
    playground._way.value, playground._text.value = "Paste", text
    playground._use.click()


def test_every_built_in_set_is_offered():
    assert {load.__name__ for load in SETS.values()} == set(ds.datasets.__all__) - {"path"}


def test_options_apply_and_a_chosen_method_stays(playground):
    playground.stepper.method = "single"
    playground._options["scale"].value = True
    playground._options["columns"].value = "Width"
    tree = playground.stepper.tree
    assert (tree.method, tree.data.columns) == ("single", ("width",))
    assert tree.data.coordinates.std() == pytest.approx(1)
    paste(playground, "1\n.9 1\n.1 .2 1")
    assert playground.stepper.tree.heights.tolist() == [0.9, 0.2]


def test_a_refusal_keeps_the_data_and_speaks_of_controls(playground):
    stepper = playground.stepper
    for text in (
        "",
        "0 2 6\n2 0 5\n6 5 0",
        "x,pass\n1,\n2,3",
        "x;y\n1.200;5\n3.450;6",
        "1,x,3\n4,5,6",
    ):
        paste(playground, text)
        message = re.sub("<.*?>", "", playground._problem.value)
        assert playground.stepper is stepper and stepper.comm is not None
        assert "has not changed" in message and not re.search(r"=|ds\.[a-z]", message), message
        assert ("pass" in message) == ("pass" in text)


def test_a_jammed_upload_button_is_replaced(playground):
    jammed = playground._upload
    playground._retry.click()
    assert jammed.comm is None and "over 10 MB" in playground._problem.value
    file = ipywidgets.widgets.widget_upload.Bunch(name="a.csv", content=memoryview(b"x\n1\n5"))
    file.update(type="text/csv", size=5, last_modified=datetime(2024, 1, 1, tzinfo=UTC))
    playground._upload.value = (file,)
    assert len(playground.stepper.tree.data) == 2 and playground._problem.value == ""
