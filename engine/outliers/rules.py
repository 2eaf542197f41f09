"""The textbook rules that judge one column at a time: z-score, robust z-score and IQR."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.outliers.blame import Blame, of_cells
from engine.outliers.model import (
    FEWEST_VALUES,
    SMALL_TABLE,
    Fit,
    Floats,
    Indices,
    Inputs,
    Model,
    Rows,
    Step,
    finite,
    score_in_pieces,
)
from engine.outliers.wording import listed, number, span
from engine.outliers.yardsticks import (
    ROUNDING,
    Rule,
    Yardstick,
    measure,
    nominal_cutoff,
    small_sample_cutoff,
)


@dataclass(frozen=True, eq=False)
class ColumnRule:
    place: int
    whole: Yardstick
    without_each: Yardstick | None  # one for each row of a small table
    cutoff: float

    def yardstick(self, rows: Rows) -> Yardstick:
        if self.without_each is None:
            return self.whole
        return Yardstick(*(part[rows] for part in self.without_each))


@dataclass(frozen=True, eq=False)
class RuleModel(Model):
    rules: tuple[ColumnRule, ...]

    @cached_property
    def threshold(self) -> float:
        return min(rule.cutoff for rule in self.rules)

    def score(self, values: Floats) -> Floats:
        return self._worst(values, [rule.whole for rule in self.rules])

    def row_scores(self, rows: Rows) -> Floats:
        yardsticks = [rule.yardstick(rows) for rule in self.rules]
        return self._worst(self.inputs.table.values[rows], yardsticks)

    def cell_scores(self, rows: Rows) -> Floats:
        values = self.inputs.table.values[rows]
        scores = np.zeros(values.shape, order="F")
        for rule in self.rules:
            own = scores[:, rule.place], values[:, rule.place]
            rule.yardstick(rows).raise_scores(*own, self._weight(rule))
        return scores

    def _worst(self, values: Floats, yardsticks: list[Yardstick]) -> Floats:
        scores = np.zeros(len(values))
        for rule, yardstick in zip(self.rules, yardsticks, strict=True):
            yardstick.raise_scores(scores, values[:, rule.place], self._weight(rule))
        return scores

    def _weight(self, rule: ColumnRule) -> float:
        """Below 1 for a column with fewer values, which must lie further out."""
        return max(self.threshold, ROUNDING) / rule.cutoff if rule.cutoff > self.threshold else 1.0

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

    def _column_steps(self, rule: ColumnRule, row: int) -> list[Step]:
        name, yardstick = self.inputs.table.names[rule.place], rule.yardstick(np.array([row]))
        low, high, spread = (float(part[0]) for part in yardstick)
        fences = self.fences(rule, yardstick, self.threshold)[:, 0]
        shown = {"column": name, "low": low, "high": high, "spread": spread}
        shown |= {"fences": fences, "cutoff": rule.cutoff}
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
    names = inputs.basis.names
    fitted = run_pieces(lambda place: _fit_column(inputs, place, rule), range(len(names)), progress)
    rules = [each for each in fitted if each is not None]
    skipped = [name for name, each in zip(names, fitted, strict=True) if each is None]
    if not rules:
        raise StepglassError(
            msg(
                "This rule needs a column of numbers other than 0 and 1, and the table has none. "
                "Use the automatic method."
            )
        )
    model = RuleModel(inputs, tuple(rules))
    scores = score_in_pieces(model.row_scores, inputs.table.values.shape, progress)
    widened = msg(
        "In a small table each value is scored against the others, without itself. The cut-off "
        "widens from {nominal:g} to {used:.3g} to allow for that.",
        nominal=nominal_cutoff(rule),
        used=model.threshold,
    )
    left_out = msg(
        "Not checked, as they hold categories, only 0 and 1, or too few numbers: {names}.",
        names=", ".join(skipped),
    )
    notes = (widened,) * (model.threshold > nominal_cutoff(rule)) + (left_out,) * bool(skipped)
    return Fit(model, scores, model.threshold, notes)


def _fit_column(inputs: Inputs, place: int, rule: Rule) -> ColumnRule | None:
    column = inputs.basis.values[:, place]
    known = finite(column)
    if (
        inputs.basis.is_category[place]
        or len(known) < FEWEST_VALUES
        or _is_yes_or_no(inputs, place)
    ):
        return None
    whole = measure(known[None], rule)
    if len(known) > SMALL_TABLE:
        return ColumnRule(place, whole, None, nominal_cutoff(rule))
    without_each = _without_each(column, whole, rule) if inputs.fits_itself else None
    cutoff = small_sample_cutoff(rule, len(known) - inputs.fits_itself)
    return ColumnRule(place, whole, without_each, cutoff)


def _is_yes_or_no(inputs: Inputs, place: int) -> bool:
    basis, table = inputs.basis.values[:, place], inputs.table.values[:, place]
    columns = (basis[:100], basis, table)  # the first few mostly settle it
    return all(((each == 0) | (each == 1) | np.isnan(each)).all() for each in columns)


def _without_each(column: Floats, whole: Yardstick, rule: Rule) -> Yardstick:
    known = finite(column)
    others = np.broadcast_to(known, (len(known),) * 2)[~np.eye(len(known), dtype=np.bool_)]
    parts = np.repeat(np.array(whole), len(column), axis=1)
    parts[:, np.isfinite(column)] = measure(others.reshape(len(known), -1), rule)
    return Yardstick(*parts)
