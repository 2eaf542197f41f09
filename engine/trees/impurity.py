"""How mixed a node is, and how much a split would gain.

Rows are summed into slots: one a class, holding its weight, or a single one for a number, holding
the weighted distances from the node's mean. Gini and the squared error then share one formula.
"""

import math
from typing import NamedTuple

import numpy as np

from engine.core.kernels import inlined
from engine.trees.parameters import GrowParameters
from engine.trees.tree import Floats, Problem

TIE = 1e-11  # gains closer than this share of the node's impurity are equal
_WEIGHT_SLACK = 1e-9  # the pieces of a forked row may add up to a hair under 1


class Rules(NamedTuple):
    slots: int
    is_number: bool
    entropy: bool
    fork: bool
    min_leaf: float
    min_split: float
    logs: Floats  # n·log₂(n) for whole n, as a logarithm costs more than the rest of a candidate


class Tally(NamedTuple):
    """A node's sums, and those of its rows with a gap in the column on trial."""

    total: Floats
    weight: float
    gaps: Floats
    gap_weight: float
    purity: float
    tie: float


def rules_for(problem: Problem, parameters: GrowParameters, rows: int) -> Rules:
    entropy = problem.classes is not None and parameters.criterion == "entropy"
    whole = np.arange(rows + 1.0 if entropy else 1.0)
    return Rules(
        slots=1 if problem.classes is None else len(problem.classes),
        is_number=problem.classes is None,
        entropy=entropy,
        fork=parameters.gaps == "both",
        min_leaf=parameters.min_leaf - _WEIGHT_SLACK,
        min_split=max(parameters.min_split, 2 * parameters.min_leaf) - _WEIGHT_SLACK,
        logs=whole * np.log2(np.maximum(whole, 1)),
    )


@inlined
def class_impurity(total: Floats, weight: float, rules: Rules) -> float:
    impurity = 0.0
    for slot in range(rules.slots):
        share = total[slot] / weight
        if share > 0:
            impurity += share * (-math.log2(share) if rules.entropy else 1 - share)
    return impurity


@inlined
def purity_of(total: Floats, weight: float, rules: Rules) -> float:
    """Minus weight × impurity, but for a term that no split changes."""
    terms = 0.0
    for slot in range(rules.slots):
        terms += _term(total[slot], rules)
    return _purity(terms, weight, rules)


@inlined
def try_split(left: Floats, left_weight: float, node: Tally, rules: Rules) -> tuple[float, float]:
    """The gain × the node's weight (-inf if not allowed), and how much of a gap goes left."""
    if node.gap_weight == 0:
        gain = _gain(left, left_weight, 0.0, node, rules)
        return gain, _unlearnt_side(left_weight, node, rules)
    side = _unlearnt_side(left_weight, node, rules)
    gain = _gain(left, left_weight, side, node, rules)
    if not rules.fork:
        other = _gain(left, left_weight, 1 - side, node, rules)
        if other > gain + node.tie:
            return other, 1 - side
    return gain, side


@inlined
def _unlearnt_side(left_weight: float, node: Tally, rules: Rules) -> float:
    known = node.weight - node.gap_weight
    if rules.fork:
        return left_weight / known
    return 1.0 if 2 * left_weight > known else 0.0


@inlined
def _gain(left: Floats, left_weight: float, gaps_left: float, node: Tally, rules: Rules) -> float:
    left_weight += gaps_left * node.gap_weight
    right_weight = node.weight - left_weight
    if min(left_weight, right_weight) < rules.min_leaf:
        return -math.inf
    left_terms = right_terms = 0.0
    for slot in range(rules.slots):
        amount = left[slot] + gaps_left * node.gaps[slot]
        left_terms += _term(amount, rules)
        right_terms += _term(node.total[slot] - amount, rules)
    purity = _purity(left_terms, left_weight, rules) + _purity(right_terms, right_weight, rules)
    return purity - node.purity


@inlined
def _term(amount: float, rules: Rules) -> float:
    return _x_log_x(amount, rules.logs) if rules.entropy else amount * amount


@inlined
def _purity(terms: float, weight: float, rules: Rules) -> float:
    return terms - _x_log_x(weight, rules.logs) if rules.entropy else terms / weight


@inlined
def _x_log_x(x: float, logs: Floats) -> float:
    whole = int(x)
    if whole == x and whole < len(logs):
        return float(logs[whole])
    return x * math.log2(x) if x > 0 else 0.0
