"""A worksheet's page, in Chromium with no kernel."""

import json
import random
from functools import cache

import dendrostep as ds
import pytest
from dendrostep.problems.worksheet.work import SplitWork
from dendrostep.scene.sizes import Size
from playwright.sync_api import expect
from samples import awkwardly_labelled
from saved_page import Twins, opened, status

pytestmark = pytest.mark.browser

PROBLEMS = {
    "line": lambda: ([0, 2, 5, 11], "average"),
    "average": lambda: [ds.problem(2, 6, "average")],
    "ward": lambda: [ds.problem(3, 5, "ward")],
    "divisive": lambda: [ds.problem(5, 5, "divisive")],
    "ties": lambda: ([1, 2, 3, 4, 5], "complete"),
    "tied splits": lambda: ([1, 2, 3, 4, 5], "divisive"),
    "similarities": lambda: (ds.similarities("0.9\n0.1 0.7\n0.65 0.6 0.4"), "single"),
    "awkward": lambda: (awkwardly_labelled(), "single"),
}
STORED = "Object.entries(localStorage)"


def worksheet(name, /, **options):
    return ds.Worksheet(*PROBLEMS[name](), keep=False, **options)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")

    @cache
    def save(name):
        worksheet(name).save(folder / f"{name}.html")
        return folder / f"{name}.html"

    return save


def type_in(page, text, place=0):
    box = page.locator("td input").nth(place)
    box.fill(text)
    box.press("Enter")


def begin_line(page):
    page.click('td[data-args="[0,1]"]')
    type_in(page, "4")
    type_in(page, "9")


def type_something(twins, work):
    chance, place = twins.chance, twins.chance.randrange(len(work.blanks))
    column, merged = list(work.blanks)[place], work.step.next_node
    true = work.tree.state(work.step.number + 1).proximity(merged, column)
    old = [work.step.proximity(part, column) for part in work.step.pair_nodes]
    value = chance.choice([true, true, *old, sum(old) / 2, true + chance.gauss(0, 0.1), true**2])
    forms = [f"{value:.{chance.randrange(5)}f}", f"{value:.2f}".replace(".", ","), "<b>", ""]
    forms += [f"{3 * value:.3f}/3", f"√{value**2:.4f}", f"1 + 1 = {value:.2f}", "1/0"]
    if (text := chance.choices(forms, [9, 2, 1, 1, 1, 1, 1, 1])[0]) != work.blanks[column]:
        type_in(twins.page, text, place)
        twins.tell_widget("type", merged, column, text)


def answer_rightly(twins, work):
    step, args = work.step, work.step.options[twins.chance.randrange(len(work.step.options))]
    if isinstance(work, SplitWork) and work.splinter is None:
        args = step.diameter_ends(step.next_node)
    elif isinstance(work, SplitWork):
        move = step.moves[len(work.splinter)]
        if not move.leaves:
            return twins.click_any(".dendrostep-stop")
        args = [twins.chance.choice([move.item, *move.tied])]
    return twins.click_any(f'[data-args="[{",".join(map(str, args))}]"]')


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_page_says_what_the_worksheet_says(browser, saved, name):
    w = worksheet(name)
    w._size = Size(1036, 564)
    w._draw()
    with opened(browser, saved(name), height=1000) as page:
        panels = w._panels
        canvases = {"scatter": panels.scatter, "dendrogram": panels.dendrogram}
        twins = Twins(page, random.Random(name), [w._toolbar, panels.matrix, w._footer], canvases)
        while not w.is_finished:
            turn, work = twins.chance.random(), w._work
            if turn < 0.12:
                twins.click_any(".dendrostep-offers button")
            elif turn < 0.15 and work.solved:
                twins.click_any(".dendrostep-again")
                twins.check()
                twins.click_any(".dendrostep-keep")
            elif getattr(work, "blanks", None):
                type_something(twins, work)
            elif turn < 0.5:
                twins.click_any(".dendrostep-matrix [data-action=pick]")
            elif turn < 0.7 and name != "awkward":  # whose long names take the pictures' room
                twins.click_picture()
            else:
                answer_rightly(twins, work)
            twins.check()
        assert page.locator("img, b").count() == 0
        summary = page.locator(".dendrostep-summary").text_content()
        page.reload()
        expect(page.locator(".dendrostep-prompt")).to_have_text(w.summary.split("\n")[0])
        assert page.locator(".dendrostep-summary").text_content() == summary


def test_work_outlives_a_reload_and_republishing_and_stays_with_its_problem(browser, saved):
    again, named = (saved("line").with_name(name) for name in ("again.html", "named.html"))
    worksheet("line").save(again)
    worksheet("line", name="homework").save(named)
    with opened(browser, saved("line")) as page:
        begin_line(page)
        for other in (saved("ward"), named):
            page.goto(other.as_uri())
            page.click(".dendrostep-hint")
            assert "Which two clusters" in status(page) and "Hint 1 of 3" in status(page)
        page.goto(again.as_uri())
        expect(page.get_by_role("status")).to_contain_text("This is where you left off.")
        expect(page.locator("td.ds-right")).to_have_text("4")
        expect(page.locator("td input")).to_have_value("9")


def test_the_stored_format_of_version_1_opens(browser, saved):
    entries = [["pair", 0, 1], ["hint"], ["cell", 2, "4"], ["cell", 3, "10"]]
    key = "8d1648b1b32c5472"
    record = {"version": 1, "given": [], "taken": 0, "problem": key, "entries": entries}
    with opened(browser, saved("line")) as page:
        item = [f"dendrostep-worksheet:{key}", json.dumps(record)]
        page.evaluate("item => localStorage.setItem(...item)", item)
        page.reload()
        expect(page.get_by_role("status")).to_contain_text("Merge 2 of 3")


def test_two_tabs_share_the_work(browser, saved):
    with opened(browser, saved("line")) as page:
        (other := page.context.new_page()).goto(page.url)
        begin_line(page)
        expect(other.locator("td.ds-right")).to_have_text("4")
        type_in(other, "10")
        expect(page.get_by_role("status")).to_contain_text("Merge 2 of 3")


def test_further_problems_lose_no_work(browser, saved):
    with opened(browser, saved("line")) as page:
        begin_line(page)
        seen = set()
        for _ in range(10):
            page.click(".dendrostep-another")
            seen.add(page.get_by_role("grid").inner_text())
        assert len(seen) == 10
        for _ in range(3):
            page.click(".dendrostep-hint")
        page.reload()
        expect(page.get_by_role("status")).to_contain_text("Hint 3 of 3")
        page.click(".dendrostep-given")
        expect(page.locator("td.ds-right")).to_have_text("4")
        page.dblclick(".dendrostep-again")
        expect(page.locator("td.ds-right")).to_have_text("4")
        page.click(".dendrostep-clear")
        assert "Merge 1 of 3" in status(page) and page.locator("td input").count() == 0


@pytest.mark.parametrize(("stored", "is_left"), [('{"version":2}', True), ("{broken", False)])
def test_only_a_later_versions_work_is_left_alone(browser, saved, stored, is_left):
    with opened(browser, saved("line")) as page:
        page.click(".dendrostep-hint")
        page.evaluate("text => localStorage.setItem(localStorage.key(0), text)", stored)
        page.reload()
        begin_line(page)
        expect(page.locator("td.ds-right")).to_have_text("4")
        assert (page.evaluate(STORED)[0][1] == stored) == is_left


def test_it_works_where_storage_is_forbidden(browser, saved):
    host = saved("line").with_name("host.html")
    host.write_text(
        '<iframe sandbox="allow-scripts" src="line.html" width=900 height=600></iframe>'
    )
    with opened(browser, host) as page:
        begin_line(frame := page.frames[1])
        assert "Not that" in status(frame) or "That is" in status(frame)
        assert "does not keep your work" in status(frame)


def test_on_a_phone_the_row_and_the_reply_are_in_view_together(browser, saved):
    with opened(browser, saved("line"), 390, 664, has_touch=True, is_mobile=True) as page:
        page.tap('td[data-args="[0,1]"]')
        type_in(page, "3")
        expect(page.locator("td input").first).to_be_in_viewport(ratio=1)
        expect(page.locator(".dendrostep-reply")).to_be_in_viewport(ratio=1)
        assert "single linkage" in status(page)
