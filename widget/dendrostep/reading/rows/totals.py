"""Which rows sum up others. The numbers decide: Total is also a company."""

import re
from collections import Counter
from collections.abc import Collection, Container
from typing import Any

import numpy as np
import pandas as pd

from dendrostep.arrays import Floats, strips
from dendrostep.reading.cells import is_blank
from dendrostep.reading.columns.values import values_of
from dendrostep.reading.layout import Kind, Layout, columns_with
from dendrostep.threads import in_threads

TOTAL = (
    r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt\w*|insgesamt|ergebnis|totale|totaal|totalt|suma"
    r"|summa|somme|razem|celkem|итого?|всего|合计|合計|总计|합계"
)
MEAN = r"average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|median|overall"
IS_TOTAL = re.compile(rf"({TOTAL})\W*", re.I)
IS_MEAN = re.compile(rf"({MEAN}|media|all)\W*", re.I)
IS_SUMMARY = re.compile(
    rf"({TOTAL})\b.*|(.* )?({TOTAL}|{MEAN})\W*|({MEAN}) (of|per|\().*|(media|all)\W*", re.I
)
HAS_TOTAL = re.compile(rf"\b({TOTAL})\b", re.I)
IS_NO_ITEM = re.compile(r"(grand |sub-? ?)totals?\W*", re.I)
IS_STATISTIC = re.compile(
    r"(min(imum)?|max(imum)?|count|n|sd|(std?|standard)\.? ?dev\w*|std|variance)\W*", re.I
)
CLOSING_ROWS = 8


def totals_of(layout: Layout, items: Container[int] = ()) -> tuple[dict[int, str], dict[int, str]]:
    """The rows that sum up others, and those at the end that only might, with their labels.

    `items` are the rows that the user vouches for.
    """
    table, lines, n = layout.table, layout.lines, len(layout.table)
    worded = columns_with(layout.contents, Kind.TEXT, Kind.DATE)
    levels = range(table.index.nlevels if table.index.dtype.kind == "O" else 0)
    texts: list[Any] = [table.index.get_level_values(level).array for level in levels]
    texts += [table.iloc[:, p].array for p in [0] * (0 in layout.converted) + worded]
    is_apart = lines is not None and n > 3 and lines[-1] > lines[-2] + 1
    if n < 2 or not (texts or is_apart) or not layout.numeric:
        return {}, {}
    outer = [0, *range(max(0, n - CLOSING_ROWS), n)]
    names = {row: str(texts[0][row]) for row in outer if texts and not is_blank(texts[0][row])}
    labels = _summary_labels(texts)
    if n > 2 and (n - 2 in names and n - 1 not in names if texts else is_apart):
        labels.setdefault(n - 1, "")
    end = n  # where the last run of summaries starts
    while end > 1 and (end - 1 in labels or IS_STATISTIC.fullmatch(names.get(end - 1, ""))):
        end -= 1
    labels |= {row: names[row] for row in range(end, n) if row not in labels and end < n - 1}
    labels = {row: label for row, label in sorted(labels.items()) if row not in items}

    named = [
        row
        for row in (n - 1, 0)
        if row not in items
        and re.fullmatch(r"\D{2,}", names.get(row, ""))
        and [*names.values()].count(names[row]) == 1
    ]
    if not labels and not named:
        return {}, {}
    values = values_of(layout, layout.numeric)
    found, doubtful = _borne_out(values, labels, texts, end)
    if closing := [row for row in found if row >= end]:
        found |= {row: labels[row] for row in labels if row > closing[0] and row not in doubtful}
        return found, doubtful
    sums = [row for row in named if _is_proven_sum(values, row, found)]
    return found | {row: names[row] for row in sums[:1]}, doubtful


def _summary_labels(texts: list[Any]) -> dict[int, str]:
    """The rows with a label like "Total" in one of their first three texts."""
    labels: dict[Any, str] = {}
    for cells in texts[2::-1]:
        words = cells if len(cells) <= 1000 else _narrowed(cells)
        if found := {w for w in words if isinstance(w, str) and IS_SUMMARY.fullmatch(w.strip())}:
            rows = np.flatnonzero(pd.Series(cells).isin(found))
            labels |= dict(zip(rows.tolist(), map(str.strip, cells[rows]), strict=True))
    return labels


def _narrowed(cells: Any) -> set[str]:
    """The texts of a long column that may be such labels. Arrow is many times as fast as Python."""
    column = pd.Series(cells).astype("string[pyarrow]")
    repeats = not column[:200].is_unique

    def search(batch: slice) -> set[str]:
        words = pd.Series(column[batch].unique()) if repeats else column[batch]
        return set(words[words.str.contains(f"(?i){TOTAL}|{MEAN}|^ *(?:media|all)", na=False)])

    return set().union(*in_threads(search, strips(len(column), 4)))


def _borne_out(
    values: Floats, labels: dict[int, str], texts: list[Any], end: int
) -> tuple[dict[int, str], dict[int, str]]:
    """Compare each of these rows with those since the summary before, and the last with all."""
    is_item = np.ones(len(values), bool)
    is_item[list(labels)] = False
    uses, hits, misses = Counter(labels.values()), Counter[str](), Counter[str]()
    found, doubtful, grades, previous = {}, {}, set(), 0
    for row, label in labels.items():
        is_item[row] = True
        if misses[label] > hits[label] + 2:  # it is a category
            continue
        is_item[row], is_last = False, row >= end
        is_bare = sum(not is_blank(cells[row]) for cells in texts) <= 1
        grades |= set() if is_bare or HAS_TOTAL.search(label) else {label}
        groups = [values[previous:row][is_item[previous:row]]]
        groups += [values[is_item]] if row < 2 or is_last else []
        fewest = 1 if len(labels) > 1 or (is_last and IS_TOTAL.fullmatch(label)) else 2
        may_average = is_last or row < 2 or uses[label] > 1 or values.shape[1] > 1
        if (
            IS_NO_ITEM.fullmatch(label)
            or (is_last and is_bare and IS_SUMMARY.fullmatch(label) and np.isnan(values[row]).all())
            or any(_sums_up(values[row], g, label, may_average) for g in groups if len(g) >= fewest)
        ):
            found[row], previous = label, row
            hits[label] += 1
            continue
        if is_last and is_bare and _may_sum_up(values[row], groups[-1], label):
            doubtful[row] = label
        is_item[row] = not (is_last and previous >= end)
        misses[label] += 1
    # Beside a name, "average" is a grade, unless each row so labelled is a group's mean.
    chance = {label for label in grades if hits[label] < max(2, uses[label])}
    chance |= {label for label in uses if misses[label] > hits[label] + 2}
    return {row: label for row, label in found.items() if label not in chance}, doubtful


def _compared(row: Floats, items: Floats) -> tuple[Floats, Floats, Floats]:
    """The columns that both have, and the place value of the row's last digit in each."""
    columns = np.isfinite(row) & np.isfinite(items).any(axis=0)
    digits = [len(f"{value:.10f}".rstrip("0").split(".")[1]) for value in row[columns]]
    return row[columns], items[:, columns], 10.0 ** -np.array(digits)


def _is_proven_sum(values: Floats, place: int, totals: Collection[int]) -> bool:
    """Whether a row holds the sums to more digits than chance would give, whatever its label."""
    row, others = values[place], np.delete(np.arange(len(values)), [place, *totals])
    if (
        len(others) < 2
        or not (np.abs(row) >= 0.99 * np.abs(np.nansum(values[others[-50:]], 0))).any()
    ):
        return False
    row, items, unit = _compared(row, values[others])
    slack = np.where(unit < 1, 0.51 * unit * np.sqrt(len(items)), 0) + 1e-9 * np.abs(row)
    is_sum = np.abs(row - np.nansum(items, axis=0)) <= slack
    is_telling = is_sum & (np.abs(row) > np.nanmax(np.abs(items), axis=0))
    in_units = np.nan_to_num(items[:50] / unit).clip(-1e15, 1e15).round().astype(np.int64)
    odds = np.log10((np.abs(row / unit) / np.gcd.reduce(in_units).clip(1))[is_telling]).sum()
    is_likely = place > 0 and is_sum.all() and items.size > 2  # a first row is often the largest
    return bool(odds >= (2 if is_likely else 4) and is_sum.mean() >= 0.5)


def _sums_up(row: Floats, items: Floats, label: str, may_average: bool) -> bool:
    """Whether the numbers bear the label out. The plainer the label, the fewer need to."""
    row, items, unit = _compared(row, items)
    if not len(row):
        return False
    low, high, sums = (reduce(items, axis=0) for reduce in (np.nanmin, np.nanmax, np.nansum))
    if IS_STATISTIC.fullmatch(label):
        extreme = {"min": low, "max": high}.get(label[:3].lower())
        return len(items) > 1 and bool((row == extreme).all())
    slack = np.minimum(0.51 * unit, 0.02 * np.abs(row)) * bool(label)
    is_plain, says_total = bool(IS_TOTAL.fullmatch(label)), bool(HAS_TOTAL.search(label))
    # Each of the rows may have been rounded after it was added in.
    drift = np.minimum(slack * np.sqrt(len(items)), 0.002 * np.abs(row)) * is_plain
    is_sum = np.abs(row - sums) <= 1e-9 * np.abs(sums) + np.maximum(slack, drift)
    is_mean = np.zeros(len(row), bool)
    for middle in (np.nanmean, np.nanmedian) if label and may_average and len(items) > 1 else ():
        is_mean |= np.abs(row - middle(items, axis=0)) <= slack
    # Any row matches a column of zeros, and the mean of a constant one.
    has_sum, share = (is_sum & (np.abs(row) > np.fmax(high, -low))).any(), (is_sum | is_mean).mean()
    is_stale = len(items) > 2 and ((row >= 0.9 * sums) & (row > high)).all()
    return bool(
        (is_plain and (has_sum or is_stale))
        or (says_total and is_sum.all() and row.any())
        or (has_sum and share >= (0.5 if IS_TOTAL.match(label) else 1))
        or (share == 1 and (is_mean & (high > low)).sum() > says_total)
    )


def _may_sum_up(row: Floats, items: Floats, label: str) -> bool:
    """Whether a closing row could be out of date, or weighted, or cover more than these items."""
    row, items, _ = _compared(row, items)
    if not len(row):
        return False
    low, high = np.nanmin(items, axis=0), np.nanmax(items, axis=0)
    if IS_TOTAL.fullmatch(label):
        return bool(((row >= low) | (low < 0)).all())
    is_near = np.abs(row - np.nanmean(items, axis=0)) <= (high - low) / 10
    return bool(IS_MEAN.fullmatch(label) and is_near.all())
