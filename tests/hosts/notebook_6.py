"""A pytest plugin that runs the browser tests in Notebook 6.5, in place of JupyterLab."""

import json
import re

import driving
import pytest

FOR_OTHER_HOSTS = re.compile(
    r"voila|firefox|\[notebook\]|axe_finds|still_jupyters|stays_legible.1920"
)
# As much of JupyterLab's own object as the tests use.
AS_IN_LAB = """window.jupyterapp = {shell: {currentWidget: {content: {
    get widgets() {
        return Jupyter.notebook.get_cells().map(c => ({model: {type: c.cell_type, id: c.cell_id}}));
    },
}, sessionContext: {
    shutdown: () => new Promise(done => Jupyter.notebook.session.delete(done)),
    restartKernel: () => new Promise(done => {
        Jupyter.notebook.events.one("kernel_ready.Kernel", () => done());
        Jupyter.notebook.kernel.restart();
    }),
}}}}; null"""
# Notebook 6 stands in for Colab's libraries, not its page. Its banner and bars would take over a
# third of a phone's height, and its prompts a third of the width.
WITHOUT_BARS = """#header { display: none !important } #site { height: 100vh !important }
@media (max-width: 540px) { div.output_subarea { max-width: 100% } }"""


class ClassicTab(driving.Tab):
    def wait_for_kernel(self):
        kernel = "window.Jupyter?.notebook?.kernel"
        ready = f"!!({kernel}?.widget_manager && {kernel}.info_reply.status)"
        self.page.wait_for_function(ready, timeout=driving.PATIENCE)
        self.page.evaluate(AS_IN_LAB)
        self.page.add_style_tag(content=WITHOUT_BARS)

    def command(self, name):
        call = {
            "docmanager:save": "save_notebook().then(() => {})",
            "notebook:run-all-cells": "execute_all_cells()",
            "notebook:run-cell": "execute_cells([0])",
        }[name]
        self.page.evaluate(f"Jupyter.notebook.{call}")
        self.evaluate("0")

    def run(self, code):
        self.page.evaluate("code => Jupyter.notebook.get_cell(0).set_text(code)", code)
        self.command("notebook:run-cell")

    def evaluate(self, expression):
        reply = self.page.evaluate(
            """value => new Promise(done => Jupyter.notebook.kernel.execute(
                "",
                {shell: {reply: message => done(message.content.user_expressions.value)}},
                {silent: true, user_expressions: {value}},
            ))""",
            f"__import__('json').dumps({expression}).encode().hex()",
        )
        assert reply["status"] == "ok", reply
        return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))


def pytest_collection_modifyitems(items):
    for item in items:
        if FOR_OTHER_HOSTS.search(item.nodeid):
            item.add_marker(
                pytest.mark.skip("It needs Voilà, or JupyterLab's themes, keys or width.")
            )


# Before any test imports these names.
_serving = driving.serving
driving.serving = lambda app, folder: _serving("notebook", folder)
driving.Tab = ClassicTab
