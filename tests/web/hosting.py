"""Serve a site from a sub-path on loopback, to a browser that can reach nothing else."""

import json
import re
import shutil
import threading
from contextlib import contextmanager, suppress
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zipfile import ZipFile

import shapely
from driving import QUIET_FLAGS
from web import shapely_stand_in

SUB_PATH = "/a%20school/stats/"
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
# Routes do not see all that workers fetch, so no name resolves either.
FLAGS = [*QUIET_FLAGS, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        inside = path.removeprefix(SUB_PATH) if path.startswith(SUB_PATH) else "nowhere"
        return super().translate_path(f"/{inside}")

    def copyfile(self, source, target):
        content = source.read()
        self.server.sent.append((self.path, len(content)))
        with suppress(ConnectionError):
            target.write(content)

    def do_POST(self):
        call = self.rfile.read(int(self.headers["Content-Length"]))
        name, arguments, options = shapely_stand_in.loads(call, shapely.from_wkb)
        answer = shapely_stand_in.dumps(getattr(shapely, name)(*arguments, **options))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(answer.encode())

    def log_message(self, *_):
        pass


@contextmanager
def hosted(folder):
    """A server with the site's `address`, and each path and size that it has `sent`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.address, server.sent = f"http://127.0.0.1:{server.server_port}{SUB_PATH}", []
        server.folder = folder
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def launch(playwright):
    """Chromium, or None if there is none."""
    names = ["chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path]
    path = next(filter(None, map(shutil.which, names)), None)
    return path and playwright.chromium.launch(executable_path=path, args=FLAGS)


@contextmanager
def visitor(browser, server, **device):
    """A new browser profile. `problems` lists its errors, and requests that left the site."""
    with browser.new_context(**device or PROJECTOR) as context:
        context.problems = []

        def refuse(route):
            context.problems.append(f"Asked for {route.request.url}")
            route.abort()

        context.route(re.compile(rf"^https?://(?!127\.0\.0\.1:{server.server_port}/)"), refuse)
        context.on("weberror", lambda event: context.problems.append(str(event.error)))
        yield context


def wait_until_ready(page, seconds=400):
    """Until a notebook has run what it runs on opening."""
    page.locator("#dendrostep-bar:not(.busy)").wait_for(state="attached", timeout=seconds * 1000)


def with_shapely(release, copy):
    """The Pyodide folder itself, or a copy of it with a stand-in for the shapely that it lacks."""
    lock = json.loads((release / "pyodide-lock.json").read_text())
    package = lock["packages"]["shapely"]
    if (release / package["file_name"]).exists():
        return release
    copy.mkdir(exist_ok=True)
    for path in release.iterdir():
        if path.name != "pyodide-lock.json" and not (copy / path.name).exists():
            (copy / path.name).symlink_to(path.resolve())
    with ZipFile(copy / package["file_name"], "w") as wheel:
        wheel.writestr("shapely.py", Path(shapely_stand_in.__file__).read_text())
        wheel.writestr("shapely-0.dist-info/METADATA", "Name: shapely\nVersion: 0\n")
    package["sha256"] = sha256((copy / package["file_name"]).read_bytes()).hexdigest()
    (copy / "pyodide-lock.json").write_text(json.dumps(lock))
    return copy
