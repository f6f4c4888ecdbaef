"""A saved page in the browser, with each gesture also made on the widget that saved it."""

import json
from contextlib import contextmanager

SAID = """html => {
    const root = html ? new DOMParser().parseFromString(html, "text/html") : document;
    const all = (selector, read) => [...root.querySelectorAll(selector)].map(read);
    return {
        status: all("[role=status] p", p => [p.className, p.textContent]).filter(line => line[1]),
        buttons: all("button:not(.dendrostep-edit)", b => [b.textContent, b.ariaPressed]),
        values: all("[data-value]", control => control.dataset.value),
        cells: all("[role=grid] td", td => td.querySelector("input")?.value ?? td.textContent),
        marks: all("[role=grid] td", td => [...td.classList].sort().join(" ")),
        agreement: all(".dendrostep-agreement td", td => td.textContent),
    };
}"""


@contextmanager
def opened(browser, path, width=1280, height=720, **options):
    """The page must raise no error, and ask for no other file."""
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    errors, requests = [], set()
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("request", lambda request: requests.add(request.url))
    page = context.new_page()
    try:
        page.goto(path.as_uri())
        if options.get("java_script_enabled", True):
            page.evaluate("typeof loaded === 'object' && loaded")
        yield page
        assert errors == [] and all(url.startswith(path.parent.as_uri()) for url in requests)
    finally:
        context.close()


def status(page):
    return page.get_by_role("status").inner_text()


class Twins:
    """`parts` are the widget's `Markup`s that hold controls, and `canvases` its pictures."""

    def __init__(self, page, chance, parts, canvases=None):
        self.page, self.chance, self.parts, self.canvases = page, chance, parts, canvases
        self.log = []

    def tell_widget(self, action, *args):
        self.log.append((action, *args))
        next(part for part in self.parts if action in part.actions).actions[action](*args)

    def click_any(self, selector):
        if count := (found := self.page.locator(selector)).count():
            target = found.nth(self.chance.randrange(count))
            action, args = target.evaluate("e => [e.dataset.action, e.dataset.args ?? '[]']")
            target.dispatch_event("click")
            self.tell_widget(action, *json.loads(args))

    def click_picture(self):
        name, canvas = self.chance.choice(list(self.canvases.items()))
        picture, box = canvas.picture, self.page.locator(f".dendrostep-{name}").bounding_box()
        spot = self.chance.choice(self.chance.choice(picture.targets)[0]).reshape(2, 2).mean(axis=0)
        x = round(box["x"] + box["width"] * spot[0] / picture.width) + self.chance.choice([0, 0, 9])
        y = round(box["y"] + box["height"] * spot[1] / picture.height)
        shares = (x - box["x"]) / box["width"], (y - box["y"]) / box["height"]
        if shares[0] < 1:
            self.page.mouse.click(x, y)
            self.log.append((name, *shares))
            canvas.overlay.actions["click"](*shares)

    def slide(self, values):
        self.page.locator(".dendrostep-slider").fill(str(value := self.chance.choice(values)))
        self.tell_widget("slide", value)

    def check(self, *ignored):
        live = "".join(part.html for part in self.parts)
        on_page, in_widget = (self.page.evaluate(SAID, html) for html in ("", live))
        for name in on_page.keys() - set(ignored):
            assert on_page[name] == in_widget[name], (on_page[name], in_widget[name], self.log[-8:])
