"""Which rows sum up others. The numbers decide: Total is also a company."""

import re
from collections import Counter
from collections.abc import Container

import numpy as np
import pandas as pd

from dendrostep.arrays import Bools, Floats
from dendrostep.reading.cells.numerals import is_blank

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
STEMS = {"tota", "media", "all", *(word[:4] for word in f"{TOTAL}|{MEAN}".split("|")[2:])}
IS_NO_ITEM = re.compile(r"(grand |sub-? ?)totals?\W*", re.I)
IS_STATISTIC = re.compile(r"(min(imum)?|max(imum)?|count|n|sd|std\.? ?(dev)?|stdev)\W*", re.I)
CLOSING_ROWS = 8


def summary_rows(
    values: Floats, texts: pd.DataFrame, is_apart: bool, items: Container[int]
) -> tuple[dict[int, str], dict[int, str]]:
    """The rows that sum up others, and those at the end that only might, with their labels.

    `texts` has the columns that could label a row. `is_apart` says that a blank line comes before
    the last row, and `items` are the rows that the user vouches for.
    """
    n, suspects = len(values), _rows_labelled_total(texts)
    names = [
        "" if is_blank(cell) else str(cell)
        for cell in texts.iloc[-CLOSING_ROWS:, :1].to_numpy().flat
    ]
    if n > 2 and (names[-2] and not names[-1] if names else is_apart and n > 3):
        suspects.setdefault(n - 1, ("", False))
    suspects = {row: suspect for row, suspect in suspects.items() if row not in items}
    is_item = np.ones(n, bool)
    is_item[list(suspects)] = False
    closing, found = _closing_block(values, ~is_item, names)
    is_item[closing:] = [row in items for row in range(closing, n)]
    uses = Counter(label for label, _ in suspects.values())
    hits, misses, previous, doubtful = Counter[str](), Counter[str](), 0, {}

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
        if row < 2 or row >= max(closing, n - CLOSING_ROWS):
            groups.append(np.flatnonzero(is_item))
        is_lone_proof = len(suspects) > 1 or (is_last and IS_TOTAL.fullmatch(label))
        groups = [group for group in groups if len(group) > (0 if is_lone_proof else 1)]
        may_average = is_last or row < 2 or uses[label] > 1 or values.shape[1] > 1
        is_bare = is_last and not is_described
        if (
            IS_NO_ITEM.fullmatch(label)
            or (is_bare and np.isnan(values[row]).all())
            or any(_is_summary(values[row], values[group], label, may_average) for group in groups)
        ):
            found[row], previous = True, row
            hits[label] += 1
        else:
            if is_bare and _may_be_summary(values[row], values[is_item], label):
                doubtful[row] = label
            is_item[row] = True
            misses[label] += 1
    for row, suspect in suspects.items():
        if found[row] and is_category(*suspect):
            found[row], is_item[row] = False, True  # its match was a coincidence
    if found[closing:].any():
        found[closing:] = ~is_item[closing:]
    elif names and n - 1 not in items and re.fullmatch(r"\D{2,}", names[-1]):
        found[-1] = _is_proven_sum(values[-1], values[:-1][~found[:-1]] if hits else values[:-1])
    rows = np.flatnonzero(found).tolist()
    return {row: suspects[row][0] if row in suspects else names[row - n] for row in rows}, doubtful


def _rows_labelled_total(texts: pd.DataFrame) -> dict[int, tuple[str, bool]]:
    """The rows with a label like "Total", and whether each has other text too, as an item does."""
    suspects = {}
    for column in range(min(3, texts.shape[1]))[::-1]:
        cells = texts.iloc[:, column]
        if isinstance(cells.dtype, pd.StringDtype):
            distinct = cells if cells.iloc[:200].is_unique else cells.drop_duplicates()
            words = distinct.to_numpy(object, na_value="").tolist()
        else:
            words = [cell for cell in cells.to_numpy() if isinstance(cell, str)]
        joined = "\n".join(words).lower()
        if stems := [stem for stem in STEMS if all(c in joined for c in stem) and stem in joined]:
            near = filter(re.compile("|".join(stems), re.I).search, set(words))
            labels = {word for word in near if IS_SUMMARY.fullmatch(word.strip())}
            rows = np.flatnonzero(cells.isin(labels))
            for row, own in zip(rows.tolist(), texts.iloc[rows].to_numpy(), strict=True):
                suspects[row] = (own[column].strip(), sum(not is_blank(c) for c in own) > 1)
    return suspects


def _compared(row: Floats, items: Floats) -> tuple[Floats, Floats, Floats]:
    """The columns that both have, and the place value of the row's last digit in each."""
    columns = np.isfinite(row) & np.isfinite(items).any(axis=0)
    digits = [len(f"{value:.10f}".rstrip("0").split(".")[1]) for value in row[columns]]
    return row[columns], items[:, columns], 10.0 ** -np.array(digits)


def _is_proven_sum(row: Floats, items: Floats) -> bool:
    """Whether a row holds the sums to more digits than chance would give, whatever its label."""
    if len(items) < 2 or not (np.abs(row) >= 0.99 * np.abs(np.nansum(items[-50:], axis=0))).any():
        return False
    row, items, unit = _compared(row, items)
    slack = np.where(unit < 1, 0.51 * unit * np.sqrt(len(items)), 0) + 1e-9 * np.abs(row)
    is_sum = np.abs(row - np.nansum(items, axis=0)) <= slack
    is_telling = is_sum & (np.abs(row) > np.nanmax(np.abs(items), axis=0))
    steps = np.gcd.reduce(
        np.nan_to_num(items[:50] / unit).clip(-1e15, 1e15).round().astype(np.int64)
    )
    odds = np.log10(np.abs(row / unit)[is_telling] / steps[is_telling].clip(1)).sum()
    return bool(
        odds >= 2 if is_sum.all() and items.size > 2 else odds >= 4 and is_sum.mean() >= 0.5
    )


def _is_summary(row: Floats, items: Floats, label: str, may_average: bool) -> bool:
    """Whether the numbers bear the label out. The plainer the label, the fewer need to."""
    row, items, unit = _compared(row, items)
    if not len(row):
        return False
    slack = np.minimum(0.51 * unit, 0.02 * np.abs(row)) * bool(label)
    sums, is_plain = np.nansum(items, axis=0), bool(IS_TOTAL.fullmatch(label))
    # Each of the rows may have been rounded after it was added in.
    drift = np.minimum(slack * np.sqrt(len(items)), 0.002 * np.abs(row)) * is_plain
    is_sum = np.abs(row - sums) <= 1e-9 * np.abs(sums) + np.maximum(slack, drift)
    # Any row matches a column of zeros, and the mean of a constant one.
    telling_sums = (is_sum & (np.abs(row) > np.nanmax(np.abs(items), axis=0))).sum()
    if is_sum.all() and (telling_sums or (HAS_TOTAL.search(label) and row.any())):
        return True
    is_vast = (row >= 0.9 * sums) & (row > np.nanmax(items, axis=0))
    if is_plain and (telling_sums or (len(items) > 2 and is_vast.all())):  # vast: out of date
        return True
    is_mean = np.zeros(len(row), bool)
    for middle in (np.nanmean, np.nanmedian) if label and may_average and len(items) > 1 else ():
        is_mean |= np.abs(row - middle(items, axis=0)) <= slack
    telling_means = (is_mean & (np.nanmax(items, axis=0) > np.nanmin(items, axis=0))).sum()
    share = (is_sum | is_mean).mean()
    if telling_sums and (share == 1 or (share >= 0.5 and IS_TOTAL.match(label))):
        return True
    return bool(share == 1 and telling_means > bool(HAS_TOTAL.search(label)))


def _may_be_summary(row: Floats, items: Floats, label: str) -> bool:
    """Whether a closing row could be out of date, or weighted, or cover more than these items."""
    row, items, _ = _compared(row, items)
    if not len(row):
        return False
    low, high = np.nanmin(items, axis=0), np.nanmax(items, axis=0)
    if IS_TOTAL.fullmatch(label):
        return bool(((row >= low) | (low < 0)).all())
    is_near = np.abs(row - np.nanmean(items, axis=0)) <= (high - low) / 10
    return bool(IS_MEAN.fullmatch(label) and is_near.all())


def _closing_block(values: Floats, is_suspect: Bools, names: list[str]) -> tuple[int, Bools]:
    """Where the last run of summary rows starts, and which of them hold the columns' extremes.

    Max is a name, unless it follows a total or a mean, or is the maximum and has such company.
    """
    top = end = len(values)
    names = [""] * (CLOSING_ROWS - len(names)) + names
    while top > max(1, end - CLOSING_ROWS) and (
        is_suspect[top - 1] or IS_STATISTIC.fullmatch(names[top - 1 - end])
    ):
        top -= 1
    is_extreme = np.zeros(end, bool)
    for word, extreme in (("min", np.fmin), ("max", np.fmax)) if end - top > 1 and top > 1 else ():
        is_named = [name.lower().startswith(word) for name in names[top - end :]]
        is_equal = (values[top:] == extreme.reduce(values[:top])) | np.isnan(values[top:])
        is_extreme[top:] |= is_named & is_equal.all(axis=1)
    starts = np.flatnonzero((is_suspect | is_extreme)[top:])
    return top + int(starts[0]) if len(starts) else end, is_extreme
