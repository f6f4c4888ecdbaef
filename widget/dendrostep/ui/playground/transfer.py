"""Files and pasted text between the browser and the kernel."""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from dendrostep.errors import InputError
from dendrostep.html import resource
from dendrostep.memory import require_memory

LARGEST_UPLOAD = 200_000_000
CHUNK = 1_000_000
"""Jupyter drops a message of over 10 MB, and tells neither side."""


class Transfer(anywidget.AnyWidget):
    """The paste box and the file button. The kernel asks for each chunk of an upload in turn.

    `on_arrival` gets a name, and text or bytes. `on_refusal` gets a name and an `InputError`.
    """

    _esm = traitlets.Unicode(resource(__package__, "transfer.js")).tag(sync=True)
    way = traitlets.Unicode().tag(sync=True)
    """Which to show: "Paste" or "Upload". Anything else hides both."""

    def __init__(
        self,
        on_arrival: Callable[[str, str | bytes], None],
        on_refusal: Callable[[str, InputError], None],
    ) -> None:
        super().__init__(_dom_classes=["dendrostep-transfer"])
        self._on_arrival, self._on_refusal = on_arrival, on_refusal
        self._received = bytearray()
        self.on_msg(self._receive)

    def offer(self, name: str, content: bytes) -> None:
        """Have the browser save a file."""
        self.send({"save": name}, [content])

    def _receive(self, _: object, message: dict[str, Any], buffers: list[Any]) -> None:
        """Every message is answered, even after an error, or the browser would wait for ever."""
        wanted = None
        try:
            wanted = self._collect(message, buffers)
        except InputError as error:
            self._on_refusal(message["name"], error)
        finally:
            self.send({"id": message["id"], "wanted": wanted})

    def _collect(self, message: dict[str, Any], buffers: list[Any]) -> tuple[int, int] | None:
        """The next chunk to ask for, until the upload is whole. Its first message has none."""
        if not buffers:
            self._received = bytearray()
            _check_upload(message["size"])
        self._received += b"".join(buffers)
        if (count := len(self._received)) < message["size"]:
            return count, count + CHUNK
        content, self._received = bytes(self._received), bytearray()
        self._on_arrival(message["name"], content.decode() if message["isText"] else content)
        return None


def _check_upload(size: int) -> None:
    instead = "Keep only the rows and columns that you need."
    if size > LARGEST_UPLOAD:
        limit = f"{LARGEST_UPLOAD / 1e6:.0f} MB"
        raise InputError(f"It has {size / 1e6:,.0f} MB, and the limit is {limit}. {instead}")
    require_memory(2 * size, f"A file of {size / 1e6:,.0f} MB", instead)
