"""The widgets, and all mutable state.

`parts` is what every widget is built from. `stepping`, `compare` and `playground` hold one widget
each, and `display` shows any of them in a notebook. Import from those: nothing is loaded here, so
that one widget does not wait for the others.
"""
