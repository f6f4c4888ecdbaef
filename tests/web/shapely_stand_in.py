"""Takes shapely's place in a Pyodide folder that lacks it, and only in these tests.

In the browser, each call goes to the real shapely in the test's own server, with shapes as text.
"""

import json

import numpy as np


class Geometry:
    def __init__(self, wkb):
        self.wkb_hex = wkb

    def __getattr__(self, name):
        if name not in ("area", "bounds", "is_empty", "length"):
            raise AttributeError(name)
        return __getattr__(name)(self)


def dumps(value):
    def plain(thing):
        if isinstance(thing, np.ndarray):
            kind = {"O": "object", "f": "float", "b": "bool"}.get(thing.dtype.kind, "int")
            return {"array": thing.ravel().tolist(), "shape": thing.shape, "kind": kind}
        return thing.item() if isinstance(thing, np.generic) else {"wkb": thing.wkb_hex}

    return json.dumps(value, default=plain)


def loads(text, geometry=Geometry):
    def rich(thing):
        if "array" in thing:
            return np.array(thing["array"], thing["kind"]).reshape(thing["shape"])
        return geometry(thing["wkb"]) if "wkb" in thing else thing

    return json.loads(text, object_hook=rich)


def __getattr__(name):
    if name.startswith(("_", "pytest")):
        raise AttributeError(name)

    def call(*arguments, **options):
        from js import XMLHttpRequest, location

        request = XMLHttpRequest.new()
        request.open("POST", f"{location.origin}/shapely", False)
        request.send(dumps([name, arguments, options]))
        return loads(request.responseText)

    return call
