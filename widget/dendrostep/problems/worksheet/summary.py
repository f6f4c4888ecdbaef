"""How a problem went, with each kind of mistake named."""

from collections import Counter

from dendrostep.problems.worksheet.work import Work
from dendrostep.wording import capitalised, counted, sentence_list

# Where the marker's name for a mistake would not tell a student what happened on a worksheet.
TITLES = {
    "wrong height": "a slip in a new cell",
    "wrong pair": "not the closest pair",
    "wrong split": "not the item that moves",
    "height not diameter": "not the diameter",
}


def summary_lines(work: Work) -> list[str]:
    """A line for the whole, then one for each kind of mistake, the commonest first.

    A saved page words its own in `ui/pages/worksheet.js`, and a test holds the two together.
    """
    helped = work.missed | set(work.hints_taken)
    unaided, total = sum(task not in helped for task in work.solved), len(work.solved)
    start = "Finished" if work.is_finished else "So far"
    lines = [f"{start}: {unaided} of {counted(total, 'answer')} right at once and unaided."]
    if hints := work.hints_taken.total():
        lines[0] += f" You took {counted(hints, 'hint')}."
    if not work.slips:
        lines[0] += " No mistakes."
    for mistake, count in Counter(slip.mistake for slip in work.slips).most_common():
        slips = [slip for slip in work.slips if slip.mistake == mistake]
        steps = [str(step) for step in sorted({slip.step for slip in slips})]
        times = {1: "", 2: "twice, "}.get(count, f"{count} times, ")
        where = f"{times}in step{'s' * (len(steps) > 1)} {sentence_list(steps)}"
        lines.append(f"{title_of(mistake)} ({where}): “{slips[-1].message}”")
    return lines


def title_of(mistake: str) -> str:
    return capitalised(TITLES.get(mistake, mistake))
