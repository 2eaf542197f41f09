"""A rule: conditions joined by “and” and “or”, of which “and” binds more tightly."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.labs.yes_no import Flags
from engine.tables.modelling.target import Floats

TESTS = {"<": np.less, "≥": np.greater_equal, "=": np.equal, "≠": np.not_equal}


@dataclass(frozen=True)
class Condition:
    column: str
    test: str
    value: float  # a number, or a category's code
    then_or: bool = False  # how it is joined to the next

    def holds(self, values: Floats) -> Flags:
        """Never for a gap."""
        return np.asarray(TESTS[self.test](values, self.value) & ~np.isnan(values))


def apply_rule(
    rule: Sequence[Condition],
    columns: Mapping[str, Floats],
    hidden: Collection[str] = (),
    assumed: bool = True,
) -> Flags:
    """Conditions on `hidden` columns cannot be checked, and are taken to be `assumed`."""
    rows = len(next(iter(columns.values())))
    said, group = np.zeros(rows, bool), np.ones(rows, bool)
    for place, each in enumerate(rule, 1):
        group &= assumed if each.column in hidden else each.holds(columns[each.column])
        if each.then_or or place == len(rule):
            said, group = said | group, np.ones(rows, bool)
    return said
