"""Whether other columns predict where a column's gaps are."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.imputation.cells import Numbers, Rows, is_gap
from engine.imputation.columns import Column, model_columns
from engine.imputation.filling import shown

_ROWS_A_SIDE = 5000
_FALSE_ALARM_RATE = 0.05  # for the whole table, not for each pair of columns
_COLUMNS_NAMED = 3


@dataclass(frozen=True)
class Link:
    """How another column differs between the rows with the gap and those without."""

    column: str
    label: object  # the label that differs most, for a category; otherwise None
    strength: float  # ROC-AUC: 0.5 tells nothing; above, it is larger or commoner beside the gaps
    p_value: float  # corrected for the number of tests in the table (Bonferroni)


@dataclass(frozen=True)
class GapCause:
    column: str
    gaps: int
    links: tuple[Link, ...]  # only those beyond chance, the strongest first

    @property
    def verdict(self) -> Message:
        if self.links:
            return msg(
                "The gaps in “{name}” are not completely random: they go with {others}. "
                "Prefer a method that uses the other columns.",
                name=self.column,
                others=", ".join(shown(each.column) for each in self.links[:_COLUMNS_NAMED]),
            )
        return msg(
            "No other column predicts the gaps in “{name}”. They may be completely random, or "
            "depend on the missing values themselves.",
            name=self.column,
        )


def gap_causes(
    frame: pl.DataFrame, *, seed: int = 0, progress: Progress | None = None
) -> tuple[GapCause, ...]:
    """One for each column that has both gaps and values."""
    progress, random = progress or Progress(), np.random.default_rng(seed)
    progress.begin(msg("Looking for what goes with the gaps"))
    columns = model_columns(frame, progress=progress)
    targets = [each for each in frame if 0 < is_gap(each).sum() < frame.height]
    tests = sum(each.name != target.name for each in columns for target in targets)
    causes = []
    for done, target in enumerate(targets):
        progress.advance(done, len(targets))
        lacks = is_gap(target).to_numpy()
        without, having = (
            random.choice(rows, min(len(rows), _ROWS_A_SIDE), replace=False)
            for rows in (np.flatnonzero(lacks), np.flatnonzero(~lacks))
        )
        links = []
        for each in columns:
            progress.check()
            if each.name != target.name:
                links.append(_link(each, without, having, tests))
        real = [each for each in links if each.p_value < _FALSE_ALARM_RATE]
        real.sort(key=lambda each: -abs(each.strength - 0.5))
        causes.append(GapCause(target.name, int(lacks.sum()), tuple(real)))
    return tuple(causes)


def _link(column: Column, without: Rows, having: Rows, tests: int) -> Link:
    from scipy import stats

    first, second = (
        each[~np.isnan(each)] for each in (column.values[without], column.values[having])
    )
    both = np.append(first, second)
    if not len(first) or not len(second) or both.min() == both.max():
        return Link(column.name, None, 0.5, 1.0)
    if column.labels is None:
        # By ranks, so that skewed columns and outliers raise no false alarm.
        wins, p_value = stats.mannwhitneyu(first, second)
        label, strength = None, wins / len(first) / len(second)
        median = np.median(both)
        if 2 * np.count_nonzero(both == median) > len(both):
            # Among so many ties, its normal curve takes one rare value beside a gap for a link.
            p_value = _most_uneven_label(np.sign(first - median), np.sign(second - median))[1]
    else:
        code, p_value = _most_uneven_label(first, second)
        label = column.labels[code]
        strength = 0.5 + ((first == code).mean() - (second == code).mean()) / 2
    return Link(column.name, label, float(strength), min(float(p_value) * tests, 1.0))


def _most_uneven_label(first: Numbers, second: Numbers) -> tuple[int, float]:
    """Fisher's exact test on each label, which holds even for a handful of gaps."""
    from scipy import stats

    codes, places, totals = np.unique(
        np.append(first, second), return_inverse=True, return_counts=True
    )
    seen = np.bincount(places[: len(first)], minlength=len(codes))
    chance = stats.hypergeom(len(places), totals, len(first))
    tails = np.minimum(chance.cdf(seen), chance.sf(seen - 1))
    # With two labels, the test of one is the test of the other.
    tests = len(codes) if len(codes) > 2 else 1
    return int(codes[tails.argmin()]), 2 * float(tails.min()) * tests
