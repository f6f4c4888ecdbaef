"""The one rule for every kind of answer: a reading must account for all that was written.

A reader returns a doubt with what it read: a sentence for the marker, or "" if it has none.
"""

import re
from collections import Counter

from dendrostep.wording import quoted

PUNCTUATION = r"\s,;:.|&+=≈@∪→>•…(){}\[\]'\"‘’“”–-"
TOKEN = re.compile(rf"\w+(?:\.\d+)?|[^{PUNCTUATION}]")
IDLE_WORD = re.compile(
    r"[adhs]|(?i:and|with|from|into|at|of|is|then|(merge|join|split)(s|e?d)?|step|one|other|part"
    r"|clusters?|height|dist(ance)?|diameter|lowest|similarity|number|linkage|dendrogram)"
)
"""The headings of a handout's table, and words that cannot change what an answer says."""


def doubt_about(text: str, *used: object) -> str:
    """For a reading that took these pieces from the text.

    >>> doubt_about("Merge AB and C at 5", "AB", "C", 5), doubt_about("5, not 6", 5)
    ('', "'not 6' was passed over.")
    """
    left = Counter(TOKEN.findall(text)) - Counter(TOKEN.findall(" ".join(map(str, used))))
    if unread := [token for token in left if not IDLE_WORD.fullmatch(token)]:
        return f"{quoted(' '.join(unread))} was passed over."
    # The dash may be no minus sign, and the comma no decimal one.
    is_unclear = re.search(r"[-–]\.?\d|\d,\d{3}\b", text)
    return two_ways(text) if is_unclear else ""


def two_ways(answer: object) -> str:
    return f"{quoted(answer)} could be taken in more than one way."
