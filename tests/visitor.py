"""Drive the playground by the messages that a browser would send."""

import dendrostep as ds


class Visitor:
    def __init__(self):
        self.widget = widget = ds.Playground()
        self.space, self.stepper, self.sent = widget._space, widget.stepper, []
        widget._transfer.send = lambda message, buffers=None: self.sent.append((message, buffers))

    @property
    def data(self):
        return self.stepper.tree.data

    def do(self, action, *args):
        self.widget._page.actions[action](*args)

    def set(self, name, value, is_asked=False):
        self.do("option", is_asked, name, value)

    def role(self, place, role):
        self.do("role", False, place, role)

    def upload(self, name, content, is_text=False):
        about = {"id": 1, "name": name, "size": len(content), "isText": is_text}
        self.widget._transfer._receive(None, about, [])
        while wanted := self.sent[-1][0]["wanted"]:
            self.widget._transfer._receive(None, about, [content[slice(*wanted)]])

    def paste(self, text):
        self.upload("Pasted text", text.encode(), is_text=True)

    def answer(self, words):
        labels = [way.label for way in self.space.question.error.advice]
        self.do("answer", next(at for at, label in enumerate(labels) if words in label))

    def download(self, what):
        self.do("download", what)
        message, (content,) = self.sent[-1]
        return message["save"], content
