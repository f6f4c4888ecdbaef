"""Compare's buttons, until it is built from `dendrostep.ui.parts`."""

import ipywidgets as widgets

from dendrostep.ui.root import styled


def button(name: str, tooltip: str, words: str = "", icon: str = "") -> widgets.Button:
    return styled(widgets.Button(description=words, icon=icon, tooltip=tooltip), name)
