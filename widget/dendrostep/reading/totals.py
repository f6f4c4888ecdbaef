"""Whether a row with a label like "Total" sums up other rows. Total is also a company."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from dendrostep.arrays import Bools, Floats, Ints
from dendrostep.errors import InputError

TOTAL = (
    r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt(?:summe)?|insgesamt|totale|totaal|totalt|suma"
    r"|summa|somme|razem|celkem|итого|всего|合计|合計|总计|합계"
)
MEAN = r"average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|median|overall"
IS_TOTAL = re.compile(rf"({TOTAL})\W*", re.I)
IS_MEAN = re.compile(rf"({MEAN}|media|all)\W*", re.I)
IS_SUMMARY = re.compile(
    rf"({TOTAL})\b.*|(.* )?({TOTAL}|{MEAN})\W*|({MEAN}) (of|per|\().*|(media|all)\W*", re.I
)
HAS_TOTAL = re.compile(rf"\b({TOTAL})\b", re.I)
HAS_SUMMARY = re.compile(rf"{TOTAL}|{MEAN}|media|all")
IS_NO_ITEM = re.compile(r"(grand |sub-? ?)totals?\W*", re.I)
IS_STATISTIC = re.compile(r"(min(imum)?|max(imum)?|count|n|sd|std\.? ?(dev)?|stdev)\W*", re.I)
CLOSING_ROWS = 8


class Suspect(NamedTuple):
    """A row that may be no item."""

    label: str
    is_described: bool = False
    """Whether it has other text too, as an item has its ID, date or category."""


def summary_labels(cells: Iterable[Any]) -> set[str]:
    """The cells that read like "Total" or "Mean"."""
    words = {cell for cell in cells if isinstance(cell, str) and not cell.isdigit()}
    if not HAS_SUMMARY.search("\n".join(words).lower()):
        return set()
    return set(filter(IS_SUMMARY.fullmatch, words))


def summaries(values: Floats, suspects: dict[int, Suspect], names: Any, lines: Ints) -> Bools:
    """Which of the suspects do sum up other rows."""
    is_item = np.ones(len(values), bool)
    is_item[list(suspects)] = False
    closing, found = _closing_block(values, ~is_item, names)
    is_item[closing:] = False
    uses = Counter(suspect.label for suspect in suspects.values())
    hits, misses, previous = Counter[str](), Counter[str](), 0

    def is_category(label: str, is_described: bool) -> bool:
        """Beside a name, "average" is a grade, unless each row so labelled is a group's mean."""
        if is_described and not HAS_TOTAL.search(label):
            return uses[label] == 1 or misses[label] > 0
        return misses[label] > hits[label] + 2

    for row, (label, is_described) in sorted(suspects.items()):
        if is_category(label, is_described):
            is_item[row] = True
            continue
        is_last = row >= closing
        groups = [previous + np.flatnonzero(is_item[previous:row])]
        if row < 2 or row >= max(closing, len(values) - CLOSING_ROWS):
            groups.append(np.flatnonzero(is_item))
        is_lone_proof = len(suspects) > 1 or (is_last and IS_TOTAL.fullmatch(label))
        groups = [group for group in groups if len(group) > (0 if is_lone_proof else 1)]
        may_average = is_last or row < 2 or uses[label] > 1 or values.shape[1] > 1
        if IS_NO_ITEM.fullmatch(label) or any(
            _is_summary(values[row], values[group], label, may_average) for group in groups
        ):
            found[row], previous = True, row
            hits[label] += 1
        elif is_last and not is_described and _may_be_summary(values[row], values[is_item], label):
            raise InputError(
                f"Line {lines[row]} is labelled {label!r}, but its numbers are not the sums or "
                "means of the rows above. Delete it if it is a summary, or rename it if it is not."
            )
        elif is_last and not is_described and np.isnan(values[row]).all():
            found[row] = True
        else:
            is_item[row] = True
            misses[label] += 1
    for row, suspect in suspects.items():
        if found[row] and is_category(*suspect):
            found[row], is_item[row] = False, True  # its match was a coincidence
    if found[closing:].any():
        found[closing:] = ~is_item[closing:]
    return found


def ends_in_total(cells: Iterable[Any], values: Floats) -> str | None:
    """The label among the last row's cells, if it calls that row a summary and it is one."""
    for label in (cell.strip() for cell in cells if isinstance(cell, str)):
        is_labelled = IS_TOTAL.fullmatch(label) or label == "All"
        if is_labelled and len(values) > 2 and _is_summary(values[-1], values[:-1], label, True):
            return label
    return None


def _is_summary(row: Floats, items: Floats, label: str, may_average: bool) -> bool:
    """Whether the numbers bear the label out. The plainer the label, the fewer need to."""
    columns = np.isfinite(row) & np.isfinite(items).any(axis=0)
    if not columns.any():
        return False
    row, items = row[columns], items[:, columns]
    digits = np.array([len(f"{value:.10f}".rstrip("0").split(".")[1]) for value in row])
    slack = np.minimum(0.51 * 10.0**-digits, 0.02 * np.abs(row)) * bool(label)
    sums = np.nansum(items, axis=0)
    is_plain = bool(IS_TOTAL.fullmatch(label))
    # Each of the rows may have been rounded after it was added in.
    drift = np.minimum(slack * np.sqrt(len(items)), 0.002 * np.abs(row)) * is_plain
    is_sum = np.abs(row - sums) <= 1e-9 * np.abs(sums) + np.maximum(slack, drift)
    is_mean = np.zeros(len(row), bool)
    if label and may_average and len(items) > 1:
        for middle in (np.nanmean(items, axis=0), np.nanmedian(items, axis=0)):
            is_mean |= np.abs(row - middle) <= slack
    # Any row matches a column of zeros, and the mean of a constant one.
    telling_sums = (is_sum & (np.abs(row) > np.nanmax(np.abs(items), axis=0))).sum()
    telling_means = (is_mean & (np.nanmax(items, axis=0) > np.nanmin(items, axis=0))).sum()
    if is_sum.all() and (telling_sums or (HAS_TOTAL.search(label) and row.any())):
        return True
    is_vast = (row >= 0.9 * sums) & (row > np.nanmax(items, axis=0))
    if is_plain and len(items) > 2 and is_vast.all():  # out of date, or with rows not shown
        return True
    share = (is_sum | is_mean).mean()
    if telling_sums and (is_plain or share == 1 or (share >= 0.5 and IS_TOTAL.match(label))):
        return True
    return bool(share == 1 and telling_means > bool(HAS_TOTAL.search(label)))


def _may_be_summary(row: Floats, items: Floats, label: str) -> bool:
    """Whether a closing row could be out of date, or weighted, or cover more than these items."""
    columns = np.isfinite(row) & np.isfinite(items).any(axis=0)
    if not columns.any():
        return False
    row, low, high = row[columns], *(f(items[:, columns], axis=0) for f in (np.nanmin, np.nanmax))
    if IS_TOTAL.fullmatch(label):
        return bool(((row >= low) | (low < 0)).all())
    is_near = np.abs(row - np.nanmean(items[:, columns], axis=0)) <= (high - low) / 10
    return bool(IS_MEAN.fullmatch(label) and is_near.all())


def _closing_block(values: Floats, is_suspect: Bools, names: Any) -> tuple[int, Bools]:
    """Where the last run of summary rows starts, and which of them hold the columns' extremes.

    Max is a name, unless it follows a total or a mean, or is the maximum and has such company.
    """
    top = end = len(names)
    while top > 1 and (is_suspect[top - 1] or IS_STATISTIC.fullmatch(str(names[top - 1]))):
        top -= 1
    is_extreme = np.zeros(end, bool)
    if end - top > 1 and top > 1:
        for word, extreme in ("min", np.fmin), ("max", np.fmax):
            is_named = [str(name).lower().startswith(word) for name in names[top:]]
            is_equal = (values[top:] == extreme.reduce(values[:top])) | np.isnan(values[top:])
            is_extreme[top:] |= is_named & is_equal.all(axis=1)
    starts = np.flatnonzero((is_suspect | is_extreme)[top:])
    return top + int(starts[0]) if len(starts) else end, is_extreme
