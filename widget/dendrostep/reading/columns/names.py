"""What a column's header suggests. It never decides alone."""

import re
from collections.abc import Hashable

WHO = (
    "customer|client|account|acct|subject|subj|patient|participant|respondent|student|person"
    "|employee|user|member|passenger|player|team|store|shop|firm|company|vendor|supplier|site"
    "|product|item|gene|entrez|probe"
)
THING = (
    f"({WHO}|cust|order|invoice|part|emp|staff|pat|sample|case|record|serial|ticket|transaction"
    "|session|movie|roll|card|policy|loan|ref|row|household|hh|school|plot|book|game|device|trip)"
)
NUMBER_SIGN = "(number|num|no|nr|nbr|#|key|ref)"
NO_AMOUNT = "(?!(.* )?(of|per|n) )"
# What a header suggests. The first that matches counts, and the values must bear it out.
SUGGESTIONS = {
    "rows": r"unnamed 0( \d+)?|row ?names?|level 0|",
    "cluster": rf"label|clusters|{NO_AMOUNT}(.* )?clust(er)?( ?\d+| label| id| no| number)?",
    "category": rf"{NO_AMOUNT}(.* )?(p?class|classe|clase|klasse|membership|target|segment"
    r"|segmento|group|groupe|gruppe|grupo|gruppo|grp|type|typ|tipo|category|kategorie|label"
    r"|species|variety|cultivar|region|channel)( ?\d+| label)?",
    "run": rf"{NO_AMOUNT}(.* )?(labels|h?clust(er)?s?|k ?means|ward ?\d+|cutree)"
    r"( ?k? ?\d+| label)?",
    "id": rf"(.* )?(id|ids|uid|uuid|guid|identifier|sku|isbn|ssn)( {NUMBER_SIGN})?|id \D.*"
    rf"|{THING} ?id|id{THING}|id{NUMBER_SIGN}|(.* )?{THING} ?{NUMBER_SIGN}",
    "name": r"(.* )?(name|names|nom|nombre|nome|naam)|(user|sur|full|nick)name",
    "code": rf"{NO_AMOUNT}(.* )?(\w*code|zip|plz|fips|ean|upc|\w+ ip|ip address)",
    "phone": rf"(.* )?(phone|telephone|tel|mobile|fax)( {NUMBER_SIGN}| ?\d)?",
    "date": r"(?!.*\b(to|since|from|until|per)\b)((.* )?(date|datum|fecha|datetime|timestamp|dob"
    r"|birthdate|birthday)|date .*|.*[^e]ed (at|on))|joined|created|updated|modified|hired|born"
    r"|signed up|(member |customer )?since|(first|last) (seen|login|visit|contact)",
    "event": r"sign ?up|registered|start|end|due|opened|closed|ordered|shipped|day|month|period"
    r"|time|when",
    "year": r"(?!.*\b(per|a|each|this|last|next|prior|previous) (year|yr))"
    r"((.* )?(year|yr|jahr|année|año)|year .*)",
    "who": WHO,
    "serial": r"(?!(.* )?(of|per) )(.* )?(number|no|nr|nbr|#)|.*(nummer|nr)|n[°º]( .*)?|index|idx|i"
    r"|num[eé]ro( .*)?|row|obs|observation|key|serial|sno|seq ?n[or]?|[ps]id|identification"
    r"|sample|case|ip",
    "glued": r"\w{3,}id",
    # One or two letters, though two Chinese, Japanese or Korean characters are a word.
    "quantity": r"[^\u2e80-\ud7ff]{1,2}|n .*|[^\W\d]{1,4} ?\d+|(.* )?(width|height|length|depth"
    r"|size|weight|mass|age|dose|hours|days|weeks|years|count|score|rank|value|price|distance"
    r"|speed)( .*)?",
}
HEADER = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in SUGGESTIONS.items()))


def header_words(header: Hashable) -> str:
    """A header in one spelling: CustomerID and customer_id are both "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=ID)(?=[A-Z][a-z])", " ", str(header))
    return " ".join(re.findall(r"(?:[^\W_]|°)+|[#%$€£]", spaced.lower()))


def suggested_by(header: Hashable) -> str | None:
    found = HEADER.fullmatch(header_words(header)) if isinstance(header, str) else None
    return found.lastgroup if found else None


def is_earlier_run(header: Hashable) -> bool:
    return suggested_by(header) in ("cluster", "run")
