"""The heat map's pixels: each is a level of one colour, from faint to strong."""

from base64 import b64encode
from functools import lru_cache
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from dendrostep.scene.pens import HEAT

Levels = NDArray[np.uint8]
HEAT_COLOURS: Levels = np.array(
    [[*bytes.fromhex(HEAT[1:]), alpha] for alpha in np.linspace(12, 242, 16)]
).astype(np.uint8)
"""Red, green, blue and alpha for each level. One colour, fading out, suits either theme."""


@lru_cache(maxsize=4)
def png_url(levels: bytes, width: int) -> str:
    from PIL import Image

    image, file = Image.frombytes("P", (width, len(levels) // width), levels), BytesIO()
    image.putpalette(HEAT_COLOURS.tobytes(), "RGBA")
    image.save(file, "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"
