"""Users' text stays text, wherever in a page it is put."""

from html.parser import HTMLParser

from dendrostep.html import Html, join, page, row, table, tag
from hypothesis import given
from hypothesis import strategies as st

TEXTS = st.lists(st.sampled_from([*"<>&\"'$\\ a/", "<b>", "&amp;", "</td>", "<td>"])).map("".join)


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)
        self.close()

    def handle_starttag(self, name, attributes):
        if name != "span":
            self.tags.append((name, dict(attributes)))

    def handle_data(self, text):
        self.text += text


@given(TEXTS)
def test_text_comes_back_as_it_went_in(text):
    parsed = Parsed(tag("p", text, [text], title=text))
    assert (parsed.tags, parsed.text) == ([("p", {"title": text})], text * 2)


@given(TEXTS)
def test_a_cell_of_text_is_never_taken_for_markup(text):
    parsed = Parsed(table([text], [row(text, text, tag("td.best", text))]))
    names = "table thead tr th tbody tr th td td"
    assert ([name for name, _ in parsed.tags], parsed.text) == (names.split(), text * 4)


def test_markup_that_was_joined_as_a_string_is_escaped():
    assert join(tag("br") + "x", Html("<hr>")) == "&lt;br&gt;x<hr>"


def test_no_formula_spans_the_text_of_one_element():
    assert tag("p", "$5 to $6") == "<p><span>$</span>5 to <span>$</span>6</p>"
    assert tag("option", "$5") == "<option>$5</option>"


def test_a_page_has_its_title_as_text():
    assert "<title>&lt;/title&gt; $</title>" in page("</title> $")
