"""The widgets, and all mutable state.

`parts` is what every widget is built from, `display` shows one in a notebook, and `pages` saves one
as a web page. The rest hold a widget each. Nothing is loaded here, so none waits for the others.
"""
