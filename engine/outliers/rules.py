"""The textbook rules that judge one column at a time: z-score, robust z-score and IQR."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.outliers.blame import Blame, of_cells
from engine.outliers.measuring import NO_SLOT, ROUNDING, measure_whole, measure_without_each
from engine.outliers.model import (
    SMALL_TABLE,
    Fit,
    Floats,
    Indices,
    Inputs,
    Model,
    Rows,
    Step,
    column_pieces,
    score_in_pieces,
)
from engine.outliers.wording import listed, number, span
from engine.outliers.yardsticks import (
    Rule,
    Yardstick,
    checkable,
    gauge_of,
    nominal_cutoff,
    small_sample_cutoff,
    worst_cells,
)

_CELLS_AT_ONCE = 250_000  # a kernel does fewer before another thread has woken


@dataclass(frozen=True, eq=False)
class ColumnRule:
    place: int
    whole: Yardstick
    without_each: Yardstick | None  # one for each row of a small table
    cutoff: float
    weight: float
    count: int

    def yardstick(self, rows: Rows) -> Yardstick:
        if self.without_each is None:
            return self.whole
        return Yardstick(*(part[rows] for part in self.without_each))


@dataclass(frozen=True, eq=False)
class RuleModel(Model):
    """Its arrays have a line for each column that is checked."""

    places: Indices
    counts: list[int]  # of known values
    cutoffs: list[float]
    threshold: float  # the least of them
    weights: Floats  # below 1 for a column with fewer values, which must lie further out
    wholes: Floats  # (columns, 3): the parts of a yardstick
    slots: Indices  # in `without_each`, or `NO_SLOT`
    without_each: Floats  # (slots, 3, rows)

    @cached_property
    def rules(self) -> tuple[ColumnRule, ...]:
        return tuple(
            ColumnRule(
                int(self.places[at]),
                Yardstick(*self.wholes[at, :, None]),
                None if slot == NO_SLOT else Yardstick(*self.without_each[slot]),
                self.cutoffs[at],
                float(self.weights[at]),
                self.counts[at],
            )
            for at, slot in enumerate(self.slots)
        )

    def score(self, values: Floats) -> Floats:
        return self._worst(values, slice(0, len(values)), np.full_like(self.slots, NO_SLOT))

    def row_scores(self, rows: slice) -> Floats:
        return self._worst(self.inputs.table.values, rows, self.slots)

    def cell_scores(self, rows: Rows) -> Floats:
        values = self.inputs.table.values[rows]
        scores = np.zeros(values.shape, order="F")
        for rule in self.rules:
            own = scores[:, rule.place], values[:, rule.place]
            rule.yardstick(rows).raise_scores(*own, rule.weight)
        return scores

    def _worst(self, values: Floats, rows: slice, slots: Indices) -> Floats:
        columns = np.ascontiguousarray(values.T, np.float64)
        rules = self.places, self.weights, self.wholes, slots, self.without_each
        return worst_cells(columns, rows.start, rows.stop, *rules)

    def fences(self, rule: ColumnRule, yardstick: Yardstick, threshold: float) -> Floats:
        """The low ones, and the high ones."""
        widening = rule.cutoff / self.threshold if self.threshold else 1
        reach = threshold * widening * yardstick.spread
        return np.array([yardstick.low - reach, yardstick.high + reach])

    def rule_at(self, place: int) -> ColumnRule | None:
        return next((rule for rule in self.rules if rule.place == place), None)

    def strangest_row(self, rule: ColumnRule) -> int:
        """In a small table, the row whose fences say most about this column."""
        if rule.without_each is None:
            return 0
        return int(rule.without_each.score(self.inputs.table.values[:, rule.place]).argmax())

    def blame(self, rows: Indices, threshold: float) -> Blame:
        known = ~np.isnan(self.inputs.table.values[rows])
        known &= np.isin(np.arange(known.shape[1]), [rule.place for rule in self.rules])
        return of_cells(np.where(known, self.cell_scores(rows), np.nan), threshold)

    def reason(self, row: int, blame: Blame, threshold: float) -> Message:
        if not blame.cells.any():
            return msg("The row has no number to check.")
        table, rows, parts = self.inputs.table, np.array([row]), []
        for rule in filter(None, map(self.rule_at, blame.named())):
            parts.append(
                msg(
                    "“{name}” is {value}, where the rule allows {allowed}",
                    name=table.names[rule.place],
                    value=number(table.values[row, rule.place]),
                    allowed=span(*self.fences(rule, rule.yardstick(rows), threshold)[:, 0]),
                )
            )
        return msg("{cells}.", cells=listed(parts))

    def steps(self, row: int) -> list[Step]:
        return [step for rule in self.rules for step in self._column_steps(rule, row)]

    def _is_tied(self, rule: ColumnRule, row: int, centre: float) -> bool:
        """Whether most values equal the centre, so that their median distance from it is 0."""
        column = self.inputs.basis.values[:, rule.place]
        ties, count = np.count_nonzero(column == centre), rule.count
        if rule.without_each is not None and np.isfinite(column[row]):
            ties, count = ties - (column[row] == centre), count - 1
        return bool(2 * ties > count)

    def _column_steps(self, rule: ColumnRule, row: int) -> list[Step]:
        name, yardstick = self.inputs.table.names[rule.place], rule.yardstick(np.array([row]))
        low, high, spread = (float(part[0]) for part in yardstick)
        fences = self.fences(rule, yardstick, self.threshold)[:, 0]
        shown = {"column": name, "low": low, "high": high, "spread": spread}
        shown |= {"fences": fences, "cutoff": rule.cutoff, "is_tied": self._is_tied(rule, row, low)}
        start, end = number(low, 4), number(high, 4)
        captions = {
            "centre": msg("“{name}” is measured from {centre}.", name=name, centre=start)
            if low == high
            else msg("“{name}” is measured from {low} and {high}.", name=name, low=start, high=end),
            "spread": msg("“{name}” has a spread of {size}.", name=name, size=number(spread, 4)),
            "fences": msg(
                "The fences of “{name}” stand {cutoff:.3g} times that spread out, at {low} and "
                "{high}.",
                cutoff=rule.cutoff,
                name=name,
                low=number(fences[0], 4),
                high=number(fences[1], 4),
            ),
        }
        if rule.without_each is not None:
            for stage in ("centre", "spread"):
                captions[stage] = msg(
                    "Without row {row:,}, {fact}", row=row + 1, fact=captions[stage]
                )
        return [Step(stage, caption, shown) for stage, caption in captions.items()]


def fit_rule(inputs: Inputs, rule: Rule, progress: Progress) -> Fit:
    model = _fit_columns(inputs, rule, progress)
    scores = score_in_pieces(model.row_scores, inputs.table.values.shape, progress, _CELLS_AT_ONCE)
    return Fit(model, scores, model.threshold, tuple(_notes(model, nominal_cutoff(rule))))


def _notes(model: RuleModel, nominal: float) -> Iterator[Message]:
    if model.threshold > nominal:
        yield msg(
            "In a small table each value is scored against the others, without itself. The cut-off "
            "widens from {nominal:g} to {used:.3g} to allow for that.",
            nominal=nominal,
            used=model.threshold,
        )
    names = model.inputs.basis.names
    if len(model.places) < len(names):
        yield msg(
            "Not checked, as they hold categories, only 0 and 1, or too few numbers: {names}.",
            names=", ".join(np.delete(np.array(names, object), model.places)),
        )


def _fit_columns(inputs: Inputs, rule: Rule, progress: Progress) -> RuleModel:
    columns, gauge = inputs.basis.values.T, gauge_of(rule)
    places = checkable(columns, inputs.table.values.T, inputs.basis.is_category)
    if not len(places):
        raise StepglassError(
            msg(
                "This rule needs a column of numbers other than 0 and 1, and the table has none. "
                "Use the automatic method."
            )
        )
    pieces = column_pieces(places, columns.shape[1], _CELLS_AT_ONCE)
    found = run_pieces(lambda piece: measure_whole(columns, piece, gauge), pieces, progress)
    wholes = np.concatenate([parts for parts, _ in found])
    counts = [count for _, own in found for count in own.tolist()]
    by_count = {count: _cutoff(rule, count, inputs.fits_itself) for count in set(counts)}
    cutoffs, threshold = [by_count[count] for count in counts], min(by_count.values())
    weights = [max(threshold, ROUNDING) / each if each > threshold else 1.0 for each in cutoffs]
    most = SMALL_TABLE if inputs.fits_itself else 0
    slots, without_each = measure_without_each(
        columns, places, gauge, wholes, np.array(counts) <= most
    )
    return RuleModel(
        inputs, places, counts, cutoffs, threshold, np.array(weights), wholes, slots, without_each
    )


def _cutoff(rule: Rule, count: int, fits_itself: bool) -> float:
    if count > SMALL_TABLE:
        return float(nominal_cutoff(rule))
    return small_sample_cutoff(rule, count - fits_itself)
