"""The pattern that every widget holds its state in, on the smallest widget that has any."""

import dendrostep as ds
import ipywidgets
import pytest
import traitlets
from dendrostep.ui.parts import Button, Markup, Root, Setting


class Counter(Root):
    count = Setting("From 0 to 3.")
    double = Setting("Twice the count.", read_only=True)

    def __init__(self):
        self.state, self.problem, self.gestures = 0, "", 0
        self.bar, self.slider = Markup("toolbar"), ipywidgets.IntSlider()
        self._connect(self.bar, {"add": lambda more: self._change("count", self.state + more)})
        super().__init__([self.bar, self.slider])
        self.slider.observe(self._handler(self._slid), "value")

    def _slid(self):
        self.gestures += 1
        self._change("count", self.slider.value)

    def _change(self, name, value):
        if value > 3:
            raise ds.InputError("Too many.")
        self.state = value

    def _settings(self):
        return {"count": self.state, "double": 2 * self.state}

    def _refused(self, error):
        self.problem = error.message

    def _show(self):
        self.bar.html, self.slider.value = f"{self.state} {self.problem}", self.state


def test_traits_gestures_and_controls_all_follow_the_state():
    w, heard = Counter(), []
    w.observe(lambda _: heard.append((w.count, w.double)), "count")
    w.count = 1
    w.bar.actions["add"](1)
    w.slider.value = 3
    assert heard == [(1, 2), (2, 4), (3, 6)]
    assert (w.bar.html, w.gestures) == ("3 ", 1)


def test_a_refusal_is_raised_for_code_and_shown_for_a_gesture():
    w = Counter()
    with pytest.raises(ds.InputError):
        w.count = 9
    with pytest.raises(traitlets.TraitError):
        w.double = 2
    w.slider.value = 9
    assert (w.count, w.slider.value, w.bar.html) == (0, 0, "0 Too many.")


def test_the_browser_gets_its_answer_even_if_the_action_fails(monkeypatch):
    markup, sent = Markup(), []
    markup.actions["drag"] = lambda: 1 / 0
    monkeypatch.setattr(markup, "send", sent.append)
    with pytest.raises(ZeroDivisionError):
        markup._received(markup, {"action": "drag", "args": [], "answer": True}, [])
    assert len(sent) == 1


def test_a_buttons_words_stay_text():
    html = Button("take", "<b>", '"><i>', ('"',)).html()
    assert "<b>" not in html and "<i>" not in html and html.count('"') == 10
