"""A smoke test in Firefox, which is skipped without one: `pytest tests/browser/test_firefox.py`.

Playwright drives only its own build of Firefox, so this speaks WebDriver BiDi to the system's.
"""

import json
import shutil
import subprocess
import time
from contextlib import closing
from itertools import count

import pytest
import websocket
from driving import NOTEBOOK, PATIENCE, serving
from samples import BOOK

FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")
QUIET = {
    "app.normandy.enabled": False,
    "browser.region.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
}
ENTER, DOWN = "\ue007", "\ue015"

pytestmark = [pytest.mark.browser, pytest.mark.skipif(not FIREFOX, reason="Firefox is not on PATH")]


def until(check):
    deadline = time.monotonic() + 2 * PATIENCE / 1000
    while not (found := check()):
        assert time.monotonic() < deadline, "Firefox took too long."
        time.sleep(0.1)
    return found


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers = socket, count()
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv())).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, script):
        options = {"target": {"context": self.tab}, "awaitPromise": True}
        reply = self.send(
            "script.evaluate", expression=f"JSON.stringify(({script}) ?? null)", **options
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait_for_text(self, selector, words):
        until(
            lambda: (
                words in self.evaluate(f"document.querySelector('{selector}')?.textContent ?? ''")
            )
        )

    def drag(self, selector, down=0):
        """Press on an element, and let go this many pixels lower. With none, it is a click."""
        box = until(
            lambda: self.evaluate(f"document.querySelector('{selector}')?.getBoundingClientRect()")
        )
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        actions = [
            {"type": "pointerMove", "x": x, "y": y},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "x": x, "y": y + down},
            {"type": "pointerUp", "button": 0},
        ]
        self._perform("pointer", actions)

    def type(self, keys):
        self._perform(
            "key", [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        )

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.tab, actions=[source])


@pytest.fixture
def firefox(tmp_path):
    profile = tmp_path / "profile"
    profile.mkdir()
    prefs = (f'user_pref("{name}", {json.dumps(value)});' for name, value in QUIET.items())
    (profile / "user.js").write_text("\n".join(prefs))
    command = [
        FIREFOX,
        "--headless",
        "--no-remote",
        "--profile",
        profile,
        "--remote-debugging-port=0",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            file = profile / "WebDriverBiDiServer.json"
            port = json.loads(until(lambda: file.exists() and file.read_text()))["ws_port"]
            address = f"ws://127.0.0.1:{port}/session"
            with closing(websocket.create_connection(address, 120, suppress_origin=True)) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_the_stepper_works_by_mouse_and_by_key(firefox, tmp_path):
    with serving("jupyterlab", tmp_path) as lab:
        name = lab.write(f"import dendrostep as ds\nds.Stepper(ds.distances({BOOK!r}), 'complete')")
        url = f"{lab.address}/lab/tree/{name}?token={lab.token}"
        firefox.send(
            "browsingContext.setViewport",
            context=firefox.tab,
            viewport={"width": 1366, "height": 768},
        )
        firefox.send("browsingContext.navigate", context=firefox.tab, url=url, wait="complete")
        kernel = f"{NOTEBOOK}?.sessionContext?.session?.kernel"
        is_ready = f"{kernel}?.status === 'idle' && !document.querySelector('#jupyterlab-splash')"
        until(lambda: firefox.evaluate(is_ready))
        firefox.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        firefox.wait_for_text(".dendrostep-dendrogram", "Dendrogram")
        time.sleep(1)  # the first widget is laid out again for its real width

        firefox.drag(".dendrostep-next")
        firefox.wait_for_text(".dendrostep-status", "Step 1 of 4")
        firefox.drag(".dendrostep-matrix tbody td")
        firefox.type(["d", "d", DOWN, ENTER])
        firefox.wait_for_text(".dendrostep-narration", "d(C, AB) = max(")
        firefox.drag(".dendrostep-cut")
        firefox.drag(".dendrostep-cut-line", down=-100)
        firefox.wait_for_text(".dendrostep-status", "2 clusters")
        assert firefox.evaluate(
            "document.querySelector('.dendrostep-scatter path.line').getBBox().width"
        )
