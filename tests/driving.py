"""Run Jupyter on loopback, and drive it in Chromium. The browser benchmark uses this too."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import nbformat
from playwright.sync_api import expect

PATIENCE = 60_000
INSTALL_HINT = "Install Chromium or Chrome, or run `python -m playwright install chromium`."
QUIET_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
# bqplot draws once before its scales are ready, and Jupyter probes for optional services.
# JupyterLite's kernel, which the site extra installs, cannot start in a real Jupyter.
HARMLESS_ERRORS = re.compile(
    r"translate\(|attribute d:|Failed to load resource|WebSocket|@jupyterlite/"
)
EXPOSED_APPS = ("LabApp", "JupyterNotebookApp")
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/apputils-extension/themes": {"adaptive-theme": True},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}

expect.set_options(timeout=20_000)


def launch_chromium(playwright):
    """The browser, or None if there is none."""
    names = ["chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path]
    path = next(filter(None, map(shutil.which, names)), None)
    return path and playwright.chromium.launch(executable_path=path, args=QUIET_FLAGS)


@contextmanager
def serving(app, folder):
    """Start `jupyterlab`, `notebook` or `voila` on a folder, with settings of its own."""
    home = Path(folder, ".jupyter")
    for plugin, settings in SETTINGS.items():
        file = home / "lab/user-settings" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    if app == "voila":
        options = ["--Voila.ip=127.0.0.1", f"--token={token}"]
    else:
        options = ["--ip=127.0.0.1", "--allow-root", "--LabApp.extension_manager=readonly"]
        options += [f"--{name}.expose_app_in_browser=True" for name in EXPOSED_APPS]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    with (home / "server.log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", app, "--no-browser", f"--port={port}", *options],
            cwd=folder,
            env={
                **os.environ,
                "PATH": path,
                "JUPYTER_TOKEN": token,
                **dict.fromkeys(places, str(home)),
            },
            stdout=log,
            stderr=log,
        )
        try:
            _wait_for(port, server, home / "server.log")
            yield Server(app, Path(folder), f"http://127.0.0.1:{port}", token)
        finally:
            server.terminate()
            server.wait(30)


def _wait_for(port, server, log):
    for _ in range(PATIENCE // 100):
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        if server.poll() is not None:
            break
        time.sleep(0.1)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")


class Server:
    _numbers = count()

    def __init__(self, app, folder, address, token):
        self.app, self.folder, self.address, self.token = app, folder, address, token

    def write(self, *cells):
        """Save a notebook of code cells, and return its name."""
        name = f"test-{next(self._numbers)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        return name

    @contextmanager
    def opened(self, browser, name, width=1366, height=768, **options):
        """A tab with the named notebook open. Its kernel stops afterwards."""
        route = {
            "jupyterlab": f"lab/workspaces/w{next(self._numbers)}/tree",
            "notebook": "notebooks",
            "voila": "voila/render",
        }[self.app]
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        tab = Tab(context.new_page())
        try:
            tab.page.goto(f"{self.address}/{route}/{name}?token={self.token}", timeout=PATIENCE)
            if self.app != "voila":
                tab.wait_for_kernel()
            yield tab
        finally:
            if self.app != "voila":
                tab.page.evaluate(f"{NOTEBOOK}?.sessionContext?.shutdown()")
            context.close()


NOTEBOOK = "window.jupyterapp?.shell.currentWidget"


class Tab:
    """A notebook in the browser."""

    def __init__(self, page):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self._note(str(error)))
        page.on("console", lambda line: line.type == "error" and self._note(line.text))

    def _note(self, text):
        if not HARMLESS_ERRORS.search(text):
            self.errors.append(text)

    def wait_for_kernel(self):
        ready = f"{NOTEBOOK}?.sessionContext?.session?.kernel?.connectionStatus === 'connected'"
        self.page.wait_for_function(ready, timeout=PATIENCE)
        self.evaluate("0")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def command(self, name):
        self.page.evaluate("name => jupyterapp.commands.execute(name).then(() => {})", name)

    def run_all(self):
        self.command("notebook:run-all-cells")

    def run(self, code):
        """Put code in the first cell, and run it."""
        self.page.evaluate(
            f"""code => {{
                const notebook = {NOTEBOOK}.content;
                notebook.activeCellIndex = 0;
                notebook.activeCell.model.sharedModel.setSource(code);
            }}""",
            code,
        )
        self.command("notebook:run-cell")

    def evaluate(self, expression):
        """The value of a Python expression in the notebook's kernel, by way of JSON."""
        reply = self.page.evaluate(
            f"""async code => {{
                const request = {{code: '', silent: true, user_expressions: {{value: code}}}};
                const kernel = {NOTEBOOK}.sessionContext.session.kernel;
                return (await kernel.requestExecute(request).done).content.user_expressions.value;
            }}""",
            f"__import__('json').dumps({expression}).encode().hex()",
        )
        assert reply["status"] == "ok", reply
        return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))

    def settle(self, frames=5):
        """Wait for the kernel to answer all that was sent, and for the browser to paint it."""
        self.evaluate("0")
        self.page.evaluate(
            """async frames => {
                while (frames--) await new Promise(requestAnimationFrame);
            }""",
            frames,
        )

    def resize(self, width, height):
        if self.page.viewport_size != {"width": width, "height": height}:
            self.page.set_viewport_size({"width": width, "height": height})
            self.page.wait_for_timeout(150)  # a widget waits for the resizing to end
            self.settle()
