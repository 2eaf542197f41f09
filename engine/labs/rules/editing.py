"""Between a rule and the lists from which it is clicked together."""

from collections.abc import Sequence

import numpy as np

from engine.core.language import language
from engine.core.messages import msg, tr
from engine.labs.controls import Cells
from engine.labs.rules.rule import Condition
from engine.labs.spelling import same_among
from engine.labs.yes_no import MOST_LABELS, Table, commonest

MOST_CONDITIONS = 6
_SHARES = (0.05, *np.arange(1, 10) / 10, 0.95)


def cut_points(table: Table, name: str) -> list[float]:
    """Round numbers near the deciles, or a category's commonest codes."""
    column = table.columns[name]
    if name in table.labels:
        return [float(each) for each in commonest(column)]
    known = column[~np.isnan(column)]
    values = np.unique(known)
    if len(values) > MOST_LABELS:
        marks = np.quantile(known, _SHARES)
        digits = 1 - int(np.floor(np.log10(np.ptp(marks) / 2 or np.ptp(values))))
        marks = np.unique(marks.round(min(digits, 300)))
        if len(inside := marks[(marks > values[0]) & (marks <= values[-1])]):
            return [float(each) for each in inside]
    return [float(each) for each in values[1 : MOST_LABELS + 1]]


def usual_condition(table: Table, name: str, then_or: bool = False) -> Condition:
    points = cut_points(table, name)
    if name in table.labels:
        return Condition(name, "=", points[0], then_or)
    shares = np.array([np.mean(table.columns[name] >= each) for each in points])
    return Condition(name, "≥", points[int(np.abs(shares - 0.5).argmin())], then_or)


def words_of(table: Table, condition: Condition) -> str:
    return f"{condition.test} {table.words(condition.column, condition.value)}"


def row_of(table: Table, condition: Condition) -> tuple[str, str, str]:
    join = tr("or") if condition.then_or else tr("and")
    return condition.column, words_of(table, condition), join


def rule_in_words(table: Table, rule: Sequence[Condition]) -> str:
    return " ".join([word for each in rule for word in row_of(table, each)][:-1])


def read_rule(table: Table, names: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Condition]:
    """A test that does not suit its column, as when that has just been changed, starts afresh."""
    rule = []
    for typed_name, words, join in rows[:MOST_CONDITIONS]:
        if (name := same_among(typed_name, names)) is None:
            continue
        test, _, text = words.partition(" ")
        then_or = same_among(join, [tr("or")]) is not None
        value = _read_value(table, name, test, text)
        rule.append(
            usual_condition(table, name, then_or)
            if value is None
            else Condition(name, test, value, then_or)
        )
    return rule or [usual_condition(table, names[0])]


def _read_value(table: Table, name: str, test: str, text: str) -> float | None:
    if labels := table.labels.get(name):
        label = same_among(text, labels) if test in ("=", "≠") else None
        return None if label is None else labels.index(label)
    column = table.columns[name]
    for number in language().readings(text) if test in ("<", "≥") else ():
        slack = 1e-9 * abs(number)  # it was shown to ten digits
        if np.nanmin(column) < number <= np.nanmax(column) + slack:
            return number
    return None


def rule_cells(table: Table, names: Sequence[str], rule: Sequence[Condition]) -> Cells:
    """All rows share one list of tests, so it has a heading for each of the rule's columns."""
    tests, used = [], dict.fromkeys(each.column for each in rule)
    for name in used:
        points = cut_points(table, name)
        points += [each.value for each in rule if each.column == name]
        signs = "=≠" if name in table.labels else "<≥"
        own = [Condition(name, sign, point) for sign in signs for point in sorted(set(points))]
        tests += [f"— {name} —", *(words_of(table, each) for each in own)]
    spare = next((name for name in names if name not in used), names[0])
    return Cells(
        "rule",
        msg("The rule says yes if"),
        (msg("Column"), msg("Condition"), msg("Then")),
        [row_of(table, each) for each in rule],
        {0: names, 1: tests, 2: (tr("and"), tr("or"))},
        new_row=row_of(table, usual_condition(table, spare)),
        most_rows=MOST_CONDITIONS,
    )
