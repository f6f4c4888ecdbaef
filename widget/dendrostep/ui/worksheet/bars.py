"""The worksheet's toolbar and footer, as HTML for the work so far."""

from dendrostep.engine import method_phrase
from dendrostep.grading import Margin
from dendrostep.html import Html, join, tag
from dendrostep.problems.worksheet import hints
from dendrostep.problems.worksheet.summary import summary_lines
from dendrostep.problems.worksheet.work import SplitWork, Work
from dendrostep.ui.parts.controls import Button, group_html, narration_html, switch_html
from dendrostep.ui.parts.panels import PANEL_LABELS
from dendrostep.ui.worksheet.view import narration_of
from dendrostep.wording import counted

HINT_BUTTONS = "Hint", "Next hint", "Show the working", "No more hints"


def toolbar_html(work: Work, has_way_back: bool) -> Html:
    tree = work.tree
    verb = "Split" if tree.is_divisive else "Cluster"
    task = f"{verb} these {len(tree.data)} items by {method_phrase(tree.method)}."
    if tree.method not in ("single", "complete", "divisive"):
        task += f" Work to {counted(Margin.of(tree).decimals, 'decimal')}."
    buttons = [Button("again", "Start again"), Button("another", "Another problem")]
    if has_way_back:
        buttons.insert(0, Button("given", "First problem", "The problem that was set"))
    note = tag("span", hints.about_points(work.step))
    return join(tag("p.dendrostep-task", task, " ", note), group_html(buttons))


def panel_switch_html(work: Work) -> Html:
    """A new question brings the matrix to the front, since that is where it is answered."""
    return switch_html(PANEL_LABELS.values(), 0, f"{work.step.number} {work.links_known}")


def footer_html(work: Work, trouble: str = "", asks_to_clear: bool = False) -> Html:
    status, reply, prompt = narration_of(work)
    lines = {"status": status, "prompt": prompt, f"reply dendrostep-{work.reply.mood}": reply}
    if asks_to_clear:
        lines = {"status": status, "reply": "That clears your work on this problem."}
        buttons = [Button("keep", "Keep it", is_primary=True), Button("clear", "Clear it")]
    elif work.is_finished:
        lines["summary"] = "\n".join(summary_lines(work)[1:])
        buttons = [Button("onward", "Another problem", is_primary=True)]
    else:
        taken = work.hints_taken[work.task]
        lines["hint-text"] = hint_lines(work)[taken - 1] if taken else ""
        buttons = [Button("hint", HINT_BUTTONS[taken])]
        if isinstance(work, SplitWork) and work.splinter:
            buttons.insert(0, Button("stop", "Nobody else moves"))
    lines["trouble"] = trouble
    return join(narration_html(lines), group_html(buttons, "offers"))


def hint_lines(work: Work) -> list[str]:
    numbered = enumerate(work.all_hints(), 1)
    return [f"Hint {stage} of {hints.STAGES}. {hint}" for stage, hint in numbered]
