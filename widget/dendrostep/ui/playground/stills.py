"""A view's page, cut down to what survives in a saved notebook and in an export that sanitizes."""

import re

from dendrostep.html import Html

ADVICE = "Running the cell again starts afresh, so your own data has to be given again."
UNWANTED = re.compile(r"<(style|label|select|button)\b.*?</\1>", re.DOTALL)
TAG = re.compile(r"<(/?)(\w+)[^>]*>")
STAND_INS = {"p": "div", "li": "div", "th": "td", "b": "strong"}
STAND_INS |= {name: name for name in ("div", "span", "strong", "table", "tr", "td")}


def plainest(page: str) -> Html:
    """Without controls, styles and attributes. The page is our own, so its text is escaped."""
    return Html(TAG.sub(_stand_in, UNWANTED.sub("", page)))


def _stand_in(tag: re.Match[str]) -> str:
    return f"<{tag[1]}{STAND_INS[tag[2]]}>" if tag[2] in STAND_INS else ""
