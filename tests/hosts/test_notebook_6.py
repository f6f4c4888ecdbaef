"""Every widget in Notebook 6.5, on Colab's versions. `tests/hosts/colab.py` runs this."""

from contextlib import contextmanager
from importlib.metadata import version

import pytest
from driving import PATIENCE, Tab, serving
from hosts.stills import (
    STEPPER,
    expect_live,
    expect_still,
    expect_untrusted_still,
    step_twice,
    untrusted_copy,
)

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(
        not version("notebook").startswith("6."), reason="Run python3.12 tests/hosts/colab.py"
    ),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving("notebook", tmp_path_factory.mktemp("classic")) as server:
        yield server


@pytest.fixture
def opened(server, browser):
    @contextmanager
    def opened(name):
        context = browser.new_context(viewport={"width": 1366, "height": 900})
        tab = Tab(context.new_page())
        tab.page.goto(f"{server.address}/notebooks/{name}?token={server.token}", timeout=PATIENCE)
        kernel = "window.Jupyter?.notebook?.kernel"
        ready = f"!!({kernel}?.widget_manager && {kernel}.info_reply.status)"
        tab.page.wait_for_function(ready, timeout=PATIENCE)
        try:
            yield tab
        finally:
            tab.page.evaluate("new Promise(done => Jupyter.notebook.session.delete(done))")
            context.close()

    return opened


def run_all(tab):
    tab.page.evaluate("Jupyter.notebook.execute_all_cells()")


def test_a_stepper_steps_and_leaves_a_still(server, opened):
    name = server.write(STEPPER)
    with opened(name) as tab:
        run_all(tab)
        step_twice(tab.page)
        expect_live(tab.page)
        tab.page.evaluate("Jupyter.notebook.save_notebook().then(() => {})")
        assert tab.errors == []
    with opened(name) as tab:
        expect_still(tab.page, "Step 2 of 5")
    with opened(untrusted_copy(server.folder / name)) as tab:
        expect_untrusted_still(tab.page, "Step 2 of 5")
