"""Heavy libraries load only when they are used, which a new kernel's first paint depends on."""

import subprocess
import sys

import pytest

SCIPY = {"scipy.linalg", "scipy.sparse", "scipy.spatial"}
DRAWING = {"matplotlib", "sklearn", "openpyxl"}
WIDGETS = {"ipywidgets", "bqplot"}

# They run in this order in one process, and each leaves these unloaded.
JOURNEYS = {
    "small data": {
        "ds.cluster(ds.datasets.products()).step(1).explanation": SCIPY | DRAWING | WIDGETS,
        "w = ds.Stepper(ds.datasets.products()); w.step = 1; w._still()": SCIPY | DRAWING,
        "ds.Stepper(ds.datasets.penguins())._still()": DRAWING,
        "ds.Compare(ds.datasets.penguins())._still()": DRAWING,
    },
    "no widgets": {
        "import dendrostep.problems": DRAWING | WIDGETS,
        "import dendrostep.figures; ds.cluster([0, 1, 5]).evidence().html()": DRAWING | WIDGETS,
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("name", JOURNEYS)
def test_nothing_heavy_loads_before_it_is_needed(name):
    steps = [f"{code}; print(*sys.modules)" for code in JOURNEYS[name]]
    script = "\n".join(["import sys, dendrostep as ds", *steps])
    printed = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    for (code, unwanted), loaded in zip(JOURNEYS[name].items(), printed, strict=True):
        assert unwanted.isdisjoint(loaded.split()), code
