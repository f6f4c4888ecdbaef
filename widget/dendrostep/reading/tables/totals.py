"""Which rows sum up others. The numbers decide: Total is also a company."""

import re
from collections import Counter
from collections.abc import Container
from typing import Any

import numpy as np

from dendrostep.arrays import Floats
from dendrostep.reading.cells.numerals import is_blank, joined
from dendrostep.reading.layout import Kind, Layout, columns_with
from dendrostep.reading.tables.contents import values_of

TOTAL = r"(?:grand |sub-? ?)?total\w?|sum(?:m?[ae])?|\w*gesamt\w*|somme|razem|итого?|合[计計]"
MEAN = "average|avg|mean|median?|mittelwert|durchschnitt|moyenne|promedio|overall"
STEMS = re.findall(r"total|\w{3,}|合", "total sum gesamt somme razem итог 合 " + MEAN)
IS_SUMMARY = re.compile(rf"(?i)({TOTAL})\b.*|(.* )?({TOTAL}|{MEAN})\W*|({MEAN}) (of|per|\().*")
IS_PLAIN = re.compile(rf"(?i)(({TOTAL})|{MEAN})\W*")
IS_STATISTIC = re.compile(r"(?i)((min|max)(imum)?|count|n|sd|std|\w+\.? ?dev\w*|variance|all)\W*")

Labels = dict[int, str]


def totals_of(layout: Layout, items: Container[int] = ()) -> tuple[Labels, Labels]:
    """The rows that sum up others, and the closing ones that only say so. `items` never do."""
    if len(layout.table) < 3 or not layout.numeric or not (texts := _texts(layout)):
        return {}, {}
    labels, end = _labelled(texts)
    labels = {row: labels[row] for row in sorted(labels) if row not in items}
    found = _compare_with_items(values_of(layout, layout.numeric), labels, texts, end)
    closing = {row: labels[row] for row in labels.keys() - found.keys() if row >= end}
    uses = Counter(labels.values())
    plain = [row for row, text in closing.items() if uses[text] == 1 and IS_PLAIN.fullmatch(text)]
    return found, {row: labels[row] for row in sorted(plain) if _is_bare(texts, row)}


def _texts(layout: Layout) -> list[list[Any]]:
    """The columns in which such a row could have its label."""
    table, n = layout.table, len(layout.table)
    worded = [0] if 0 in layout.numbers and layout.numbers[0].odd else []
    worded += columns_with(layout.contents, Kind.TEXT, Kind.DATE)[:3]
    levels = map(table.index.get_level_values, range(table.index.nlevels))
    columns: list[Any] = [level for level in levels if level.dtype.kind == "O"]
    columns += [table.iloc[:, position] for position in worded]
    is_apart = n > 3 and layout.lines is not None and np.diff(layout.lines)[-1] > 1
    return [column.tolist() for column in columns] or ([[""] * n] if is_apart else [])


def _labelled(texts: list[list[Any]]) -> tuple[Labels, int]:
    """The rows with a label like "Total", and the first and last; and where the last run starts."""
    labels: Labels = {}
    names, end = texts[0], len(texts[0])
    for cells in texts[::-1]:
        if any(map(joined(cells).lower().__contains__, STEMS)):
            found = {text for text in set(map(str, cells)) if IS_SUMMARY.fullmatch(text.strip())}
            labels |= {
                row: text.strip() for row, text in enumerate(map(str, cells)) if text in found
            }
    while end > 1 and (end - 1 in labels or IS_STATISTIC.fullmatch(str(names[end - 1]))):
        end -= 1
    outer = (0, *range(min(end, len(names) - 1), len(names)))
    return {row: "" if is_blank(names[row]) else str(names[row]) for row in outer} | labels, end


def _compare_with_items(values: Floats, labels: Labels, texts: Any, end: int) -> Labels:
    """Compare each labelled row with those since the last summary, and the outer ones with all."""
    (n, width), uses = values.shape, Counter(labels.values())
    is_item = np.ones(n, bool)
    is_item[[row for row in labels if row >= end or IS_SUMMARY.fullmatch(labels[row])]] = False
    found: Labels = {}
    misses, start = Counter[str](), 0
    for row, label in labels.items():
        # Beside a name "average" is a grade, and one number is a mean by chance too easily.
        is_closing = row >= end and (end < n - 1 or IS_PLAIN.fullmatch(label))
        may_average = bool(uses[label] > 1 or (_is_bare(texts, row) and (is_closing or width > 1)))
        is_item[row] = False
        groups = _groups(start, row, min(end, n - 1)) if misses[label] < len(found) + 3 else []
        # Stored by column, which makes each column's sum several times as quick.
        others = (values[group].T.compress(is_item[group], axis=1).T for group in groups)
        if start >= end or any(_sums_up(values[row], g, label, may_average, row) for g in others):
            found[row], start = label, row
        else:
            is_item[row], misses[label] = True, misses[label] + bool(label)
    return _without_chance(found, misses)


def _groups(start: int, row: int, end: int) -> list[slice]:
    return [slice(start, row)] if 0 < row < end else [slice(start, row), slice(None)]


def _is_bare(texts: Any, row: int) -> bool:
    """Whether its label is all the text that a row has."""
    return sum(not is_blank(cells[row]) for cells in texts) <= 1


def _without_chance(found: Labels, misses: Counter[str]) -> Labels:
    """A label that fails as often as it fits is a category, and fitted by luck."""
    hits = Counter(found.values())
    return {row: label for row, label in found.items() if misses[label] < hits[label]}


def _sums_up(row: Floats, items: Floats, label: str, may_average: bool, place: int) -> bool:
    """Whether the numbers bear the label out. The plainer the label, the fewer need to."""
    known = np.isfinite(row) & np.isfinite(items).any(axis=0)
    if re.match("(?i)grand total|sub-? ?total", label) or not known.any():
        return bool(IS_PLAIN.fullmatch(label) and (known.any() or not np.isfinite(row).any()))
    if IS_SUMMARY.fullmatch(label) or IS_STATISTIC.fullmatch(label):
        return _is_sum_or_mean(row[known], items[:, known], label, may_average)
    is_word = not re.search(r"\d|^.$", label)
    return is_word and _is_beyond_chance(row[known], items[:, known], label, place)


def _is_sum_or_mean(row: Floats, items: Floats, label: str, may_average: bool) -> bool:
    sums, low, high = np.nansum(items, axis=0), np.nanmin(items, axis=0), np.nanmax(items, axis=0)
    slack = np.minimum(0.51 * _last_digits(row), 0.02 * np.abs(row))
    drift = np.minimum(slack * np.sqrt(len(items)), 0.002 * np.abs(row))  # each row was rounded
    is_sum = np.abs(row - sums) <= 1e-9 * np.abs(sums) + np.maximum(slack, drift)
    usual = [np.nanmean(items, axis=0), np.nanmedian(items, axis=0)]
    usual = {"min": [low], "max": [high]}.get(label[:3].lower(), usual)
    is_mean = (np.abs(row - np.array(usual)) <= slack).any(axis=0) & may_average
    # Any row matches a column of zeros, and the mean of a constant one.
    has_sum = (is_sum & (np.abs(row) > np.fmax(high, -low))).any()
    is_stale = len(items) > 2 and ((row >= 0.9 * sums) & (row > high)).all()
    if (plain := IS_PLAIN.fullmatch(label)) and plain[2] and (has_sum or is_stale):
        return True
    is_telling = has_sum or (is_mean & (high > low)).any() or (len(items) == 1 < len(row))
    return bool((is_sum | is_mean).all() and is_telling)


def _last_digits(row: Floats) -> Floats:
    """The place value of each number's last digit."""
    return 10.0 ** -np.array([len(f"{value:.10f}".rstrip("0").split(".")[1]) for value in row])


def _is_beyond_chance(row: Floats, items: Floats, label: str, place: int) -> bool:
    """Whether a row under any word, or none, holds the sums to more digits than chance gives."""
    sums = np.nansum(items, axis=0)
    if len(items) < 2 or np.isclose(row, sums, 0.01).mean() < 0.5:
        return False
    unit = _last_digits(row)
    slack = np.where(unit < 1, 0.51 * unit * np.sqrt(len(items)), 0) + 1e-9 * np.abs(row)
    is_sum = np.abs(row - sums) <= slack
    is_telling = is_sum & (np.abs(row) > np.nanmax(np.abs(items), axis=0))
    in_units = np.nan_to_num(items[:50] / unit).clip(-1e15, 1e15).round().astype(np.int64)
    digits = np.log10((np.abs(row / unit) / np.gcd.reduce(in_units).clip(1))[is_telling]).sum()
    is_likely = place > 0 and is_sum.all() and items.size > 2  # a first row is often the largest
    return bool(digits > (1.99 * bool(label) if is_likely else 4))
