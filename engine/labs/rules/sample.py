"""Generated loan applications, and simulated experts for any table."""

from collections.abc import Sequence

import numpy as np

from engine.core.messages import msg, tr
from engine.labs.rules.rule import Condition, apply_rule
from engine.labs.spelling import once_a_language
from engine.labs.yes_no import Flags, Table, encoded
from engine.tables.modelling.target import Floats

_ROWS = 2100
_OTHER_COLUMNS, _WEIGHT_OF_OTHERS = 2, 1.6


def usual_rule() -> list[Condition]:
    return [Condition(tr("rating"), "<", 640), Condition(tr("debt"), "≥", 22)]


@once_a_language
def applications() -> Table:
    """The rating is bought from a bureau, but income, years and arrears hint at it."""
    random = np.random.default_rng(8)
    wealth, steadiness, burden, rest = random.normal(size=(4, _ROWS))
    arrears = random.poisson(np.exp(-0.4 - 0.6 * steadiness)).astype(float)
    columns = {
        tr("rating"): (650 + 50 * wealth + 35 * steadiness - 8 * arrears + 14 * rest).round(),
        tr("debt"): np.clip(30 + 11 * burden, 0, None).round(1),
        tr("income (k)"): (42 * np.exp(0.35 * wealth)).round(1),
        tr("years in work"): np.clip(9 + 3.5 * steadiness, 0, None).round(1),
        tr("arrears"): arrears,
        tr("home"): np.digitize(wealth + random.normal(size=_ROWS), (-0.3, 0.9)).astype(float),
        tr("loan (k)"): (9 * np.exp(0.5 * random.normal(size=_ROWS))).round(1),
    }
    about = msg("Generated loans. Yes means “look closer”; the rating has to be bought.")
    labels = {tr("home"): [tr("rented"), tr("mortgage"), tr("owned")]}
    return Table(columns, labels, np.arange(1, _ROWS + 1), (about,))


def simulated_experts(table: Table, rule: Sequence[Condition], slips: float, seed: int) -> Flags:
    """They weigh the rule's columns and the last two others, and slip on a share of the rows."""
    random, everyone = np.random.default_rng(seed), np.arange(len(table))
    leaning: Floats = 1e-6 * random.normal(size=len(table))  # breaks ties
    for each in rule:
        if each.column in table.labels:
            leaning += 2 * each.holds(table.columns[each.column])
        else:
            sign = -1 if each.test == "<" else 1
            leaning += sign * encoded(table, [each.column], everyone)[0][:, 0]
    others = [name for name in table.columns if all(each.column != name for each in rule)]
    for name in others[-_OTHER_COLUMNS:]:
        leaning += _WEIGHT_OF_OTHERS * encoded(table, [name], everyone)[0][:, 0]
    share = np.clip(apply_rule(rule, table.columns).mean(), 0.1, 0.9)
    return np.asarray(
        (leaning > np.quantile(leaning, 1 - share)) ^ (random.random(len(table)) < slips)
    )
