"""A node in words: its question, its answer, the rule that leads to it, and what it holds."""

import math
import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from engine.core.language import language
from engine.core.messages import Message, counted, msg, numeral, tr
from engine.tables.matrix import Matrix
from engine.trees.limits import Limit, limits_at
from engine.trees.tree import NONE, Floats, Nodes, Rows, Tree

_LABELS_IN_A_BOX, _LABELS_IN_A_RULE, _MOST_CLASSES = 3, 8, 6
_FEWEST_DIGITS, _SHORT_ENOUGH, _ALL_DIGITS = 3, 5, 17
_LINE_END = re.compile(r"\r\n|[\n\r\x85\u2028\u2029]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass(frozen=True)
class _Column:
    distinct: Floats  # sorted
    has_gaps: bool
    spelled: dict[tuple[float, str], str]  # by threshold and language: each is in many rules


_columns: WeakKeyDictionary[Matrix, dict[int, _Column]] = WeakKeyDictionary()


def question(tree: Tree, node: int) -> str:
    """Yes is left. A leaf asks nothing."""
    inputs, column = tree.problem.inputs, int(tree.column[node])
    if column == NONE:
        return ""
    name, labels = inputs.names[column], inputs.categories[column]
    if labels is None:
        if tree.threshold[node] == math.inf:
            return tr("{name} is known", name=name)
        bound = _threshold(inputs, column, float(tree.threshold[node]))
        return tr("{name} ≤ {bound}", name=name, bound=bound)
    seen = slice(tree.label_starts[node], tree.label_starts[node + 1])
    codes = tree.labels[seen][tree.label_goes_left[seen]]
    if not len(codes):
        return tr("{name} is missing", name=name)
    return tr("{name}: {labels}", name=name, labels=_listed(labels, codes, _LABELS_IN_A_BOX))


def answer(tree: Tree, node: int) -> str:
    classes = tree.problem.classes
    if classes is None:
        return number(float(tree.value[node, 0]), _digits_of_mean(tree, node))
    return classes[int(tree.value[node].argmax())]


def conditions(tree: Tree, node: int) -> list[Message]:
    """One for each column that is asked about on the way from the root."""
    inputs, limits = tree.problem.inputs, limits_at(tree, node)
    return [worded(inputs, column, limit, _LABELS_IN_A_RULE) for column, limit in limits.items()]


def contents(tree: Tree, node: int) -> Message:
    rows, classes, weights = rows_in(tree, node), tree.problem.classes, tree.value[node]
    if classes is None:
        return msg(
            "{rows}: mean {mean}, standard deviation {spread}",
            rows=rows,
            mean=answer(tree, node),
            spread=number(spread(tree, node), _FEWEST_DIGITS),
        )
    present = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    parts = [
        tr("{label} ({count})", label=classes[each], count=_count(weights[each]))
        for each in present[:_MOST_CLASSES]
    ]
    return msg("{rows}: {classes}", rows=rows, classes=_joined(parts, len(present)))


def headline(tree: Tree, leaves: int) -> Message:
    return counted(
        "A tree for “{target}”: {n:,} leaf, grown on {rows}",
        "A tree for “{target}”: {n:,} leaves, grown on {rows}",
        n=leaves,
        target=tree.problem.target,
        rows=rows_in(tree, 0),
    )


def one_line(text: str) -> str:
    """Without the characters that would start a line, steer a terminal or break XML."""
    return _CONTROL.sub(" ", _LINE_END.sub("↵", text))


def rows_in(tree: Tree, node: int) -> Message:
    count = _count(tree.weight[node])
    return counted("{count} row", "{count} rows", n=_plural(count, tree.weight[node]), count=count)


def spread(tree: Tree, node: int) -> float:
    """The standard deviation of a target that is a number."""
    return math.sqrt(max(0.0, tree.impurity[node]))


def number(value: float, digits: int = 4) -> str:
    """To so many significant digits, but with every digit before the point."""
    return language().number(_rounded(value, digits))


def _rounded(value: float, digits: int) -> str:
    if not 1e-4 <= abs(value) < 1e15:
        return f"{value + 0.0:.{digits}g}"
    text = f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _digits_of_mean(tree: Tree, node: int) -> int:
    """More where the target varies little for its size, or all leaves would read alike."""
    size, scale = abs(float(tree.value[node, 0])), spread(tree, 0)
    if not 0 < scale < size < math.inf:
        return 4
    return min(15, 4 + math.floor(math.log10(size) - math.log10(scale)))


def _count(weight: float) -> str:
    return number(weight, 2 if weight < 10 else 3)


def _plural(count: str, weight: float) -> int:
    return 1 if count == "1" else max(2, round(weight))


def worded(inputs: Matrix, column: int, limit: Limit, most_labels: int | None = None) -> Message:
    name, labels = inputs.names[column], inputs.categories[column]
    gap_share = limit.gap_share if _column(inputs, column).has_gaps else 0
    if labels is not None and limit.label_shares is not None:
        known = _among(name, labels, limit.label_shares, most_labels or len(labels))
    else:
        known = _between(inputs, column, limit)
    if known is None:
        return msg("{name} is missing", name=name)
    if gap_share == 1:
        return msg("{condition}, or is missing", condition=known)
    if gap_share:
        return msg("{condition}, or is missing (counted in part)", condition=known)
    return known


def _between(inputs: Matrix, column: int, limit: Limit) -> Message | None:
    name, high = inputs.names[column], _threshold(inputs, column, limit.at_most)
    if limit.above is None:
        if limit.at_most == math.inf:
            return msg("{name} is known", name=name)
        return msg("{name} is at most {high}", name=name, high=high)
    if limit.above >= limit.at_most:
        return None
    low = _threshold(inputs, column, limit.above)
    if limit.at_most == math.inf:
        return msg("{name} is above {low}", name=name, low=low)
    return msg("{name} is above {low} and at most {high}", name=name, low=low, high=high)


def _among(name: str, labels: pl.Series, shares: Floats, most: int) -> Message | None:
    whole, barred = np.flatnonzero(shares == 1), np.flatnonzero(shares == 0)
    partly = np.flatnonzero((shares > 0) & (shares < 1))
    if len(barred) == len(shares):
        return None
    if len(whole) == len(shares):
        return msg("{name} is known", name=name)
    if len(whole) > max(len(barred), _LABELS_IN_A_RULE) and not len(partly):
        return msg(
            "{name} is anything but {labels}", name=name, labels=_listed(labels, barred, most)
        )
    codes = whole if len(whole) else partly
    condition = msg("{name} is one of {labels}", name=name, labels=_listed(labels, codes, most))
    if len(codes) == 1:
        condition = msg("{name} is {label}", name=name, label=_listed(labels, codes, most))
    if len(whole) and len(partly):
        return msg(
            "{condition} or {labels} (counted in part)",
            condition=condition,
            labels=_listed(labels, partly, most),
        )
    return condition if len(whole) else msg("{condition} (counted in part)", condition=condition)


def _listed(labels: pl.Series, codes: Nodes | Rows, most: int) -> str:
    shown = codes if len(codes) <= most + 1 else codes[:most]  # "and 1 more" would save nothing
    return _joined(labels.gather(shown).cast(pl.String).to_list(), len(codes))


def _joined(first: list[str], total: int) -> str:
    text = ", ".join(first)
    if total == len(first):
        return text
    return tr("{first} and {rest:,} more", first=text, rest=total - len(first))


def _threshold(inputs: Matrix, column: int, threshold: float) -> str:
    own, key = _column(inputs, column), (threshold, language().code)
    if key not in own.spelled:
        own.spelled[key] = _spelled(own.distinct, threshold)
    return own.spelled[key]


def _spelled(distinct: Floats, threshold: float) -> str:
    """Rounded, but never so that a value in the table seems to be on the other side."""
    at = int(distinct.searchsorted(threshold, "right"))
    below = float(distinct[at - 1]) if at else -math.inf
    above = float(distinct[at]) if at < len(distinct) else math.inf
    is_short = math.isclose(_read(_rounded(threshold, _SHORT_ENOUGH)), threshold, rel_tol=1e-14)
    if math.isclose(threshold, above, rel_tol=1e-14):  # only a row of nines would lie between
        threshold = (below + above) / 2 if below < (below + above) / 2 < above else below
    for digits in range(_SHORT_ENOUGH if is_short else _FEWEST_DIGITS, _ALL_DIGITS):
        if below <= _read(_rounded(threshold, digits)) < above:
            return number(threshold, digits)
    return numeral(threshold)


def _read(text: str) -> float:
    return float(text.replace(",", ""))


def _column(inputs: Matrix, column: int) -> _Column:
    known = _columns.setdefault(inputs, {})
    if column not in known:
        values = inputs.values[:, column]
        gaps = np.isnan(values)
        known[column] = _Column(np.unique(values[~gaps]), bool(gaps.any()), {})
    return known[column]
