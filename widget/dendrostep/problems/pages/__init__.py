"""Printed matter. `blocks` says what is on a page; `web` and `latex` each set it in their way."""
