"""Shift+Tab is enough to use a public name."""

import inspect
import re
from pathlib import Path

import dendrostep as ds
import pytest

MANUAL = "".join(page.read_text("utf-8") for page in Path(__file__).parents[1].glob("docs/*.md"))
CALLS = {name: getattr(ds, name) for name in ds.__all__ if name not in ("Step", "Tree", "datasets")}
CALLS |= {
    f"{owner.__name__}.{name}": member
    for owner in (ds.Tree, ds.Step, ds.Stepper, ds.Compare, ds.Worksheet)
    for name, member in vars(owner).items()
    if inspect.isfunction(member) and name[0] != "_" and re.search(rf"[`.]{name}\(", MANUAL)
}


@pytest.mark.parametrize("name", CALLS)
def test_a_docstring_has_every_parameter_and_an_example(name):
    doc, parameters = inspect.getdoc(CALLS[name]), inspect.signature(CALLS[name]).parameters
    described = ", ".join(re.findall(r"^([\w, ]+?)(?: : .*)?$", doc, re.M)).split(", ")
    assert set(parameters) - {"self"} <= set(described)
    assert not any(p.kind is p.VAR_KEYWORD for p in parameters.values())
    assert ">>>" in doc
