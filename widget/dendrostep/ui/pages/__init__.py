"""A widget as one HTML file that needs no Python.

Python tries each gesture on the widget's own state, and records what it leads to. In the browser,
`player.js` stands in for the kernel and looks each gesture up. Start reading at `recording.py`.
"""
