"""A fill that is not yet in the history: the gaps as they stand after each of its steps."""

from dataclasses import dataclass, field, replace

import numpy as np

from engine.cleaning.actions import FillGaps
from engine.cleaning.distribution import Bins, bins_for
from engine.cleaning.filling import fill_outcome, in_sheet
from engine.cleaning.numbering import with_file_rows
from engine.cleaning.rules import FillRule
from engine.cleaning.sheet import Outcome, Sheet
from engine.core.lesson import Chapter, Lesson
from engine.core.messages import Message, counted, msg, numeral
from engine.core.progress import Progress
from engine.imputation import Imputation
from engine.imputation.cells import Cells, Numbers, Rows
from engine.imputation.filling import Step, shown

_FIND, _DONE = (0, msg("find the gaps")), (0, msg("mark the filled cells"))
_PSEUDOCODE = {
    "mice": (
        _FIND,
        (0, msg("start each from a rough guess")),
        (0, msg("in each round, for each column:")),
        (1, msg("learn it from the other columns")),
        (1, msg("predict its gaps anew")),
        _DONE,
    ),
    "knn": (
        _FIND,
        (0, msg("for each gap:")),
        (1, msg("find the k nearest rows")),
        (1, msg("take their mean, or their vote")),
        _DONE,
    ),
    "rule": (
        _FIND,
        (0, msg("for each column:")),
        (1, msg("put one rule’s value in its gaps")),
        _DONE,
    ),
}
_DONORS_SUMMED = 5
_STEPS_REMEMBERED = 200


@dataclass(frozen=True, eq=False)
class Moment(Chapter):
    column: str | None = None  # that the step writes
    row: int | None = None  # of the sheet, if the step writes one cell
    round: int = 0


@dataclass(frozen=True, eq=False)
class Spread:
    """A column's known values, for its histogram."""

    bins: Bins
    known: Rows


@dataclass(frozen=True, eq=False)
class FillSteps(Lesson[Moment]):
    sheet: Sheet
    filled: Sheet
    result: Imputation
    rows: Rows  # those with a gap
    spreads: dict[str, Spread]
    convergence: dict[str, Numbers]  # for each column: the round, the change and the step
    _written: dict[int, dict[str, Cells]] = field(default_factory=dict)

    @property
    def family(self) -> str:
        return self.result.method if self.result.method in _PSEUDOCODE else "rule"

    @property
    def pseudocode(self) -> tuple[tuple[int, Message], ...]:
        return _PSEUDOCODE[self.family]

    @property
    def outcome(self) -> Outcome:
        return self.filled.outcomes[-1]

    def __len__(self) -> int:
        return len(self.result.trace) + 1 if self.outcome.cells else 1

    def frame(self, step: int) -> Moment:
        if step == 0:
            gaps = self.sheet.gap_counts
            caption = counted(
                "There is {n:,} gap to fill.", "There are {n:,} gaps to fill.", sum(gaps.values())
            )
            return Moment(caption, (0,), _by_column(gaps) or (msg("No cell is empty."),))
        if step == len(self) - 1:
            counts = {name: len(each.rows) for name, each in self.outcome.cells.items()}
            left = sum(self.sheet.gap_counts.values()) - sum(counts.values())
            caption = msg(
                "A preview: {summary}, {left:,} left. Apply puts this fill into the table.",
                summary=self.outcome.summary,
                left=left,
            )
            return Moment(caption, (len(self.pseudocode) - 1,), _by_column(counts))
        return self._moment(self.result.trace.frame(step), step)

    def _moment(self, own: Step, step: int) -> Moment:
        caption = with_file_rows(own.caption, self.sheet.live_file_rows)
        name, (rows, values) = next(iter(own.cells.items()))
        if self.family == "knn":
            row = int(self.sheet.alive[rows[0]])
            return Moment(caption, (2, 3), _vote(own, values[0]), name, row)
        if self.family == "rule":
            formula = msg("gaps in “{name}” ← {value}", name=name, value=shown(values[0]))
            return Moment(caption, (1, 2), (formula,), name)
        if (figures := own.convergence) is None:
            firsts = [
                msg("“{name}” ← {value}", name=name, value=shown(cells.values[0]))
                for name, cells in own.cells.items()
                if len(cells.rows)
            ]
            return Moment(caption, (1,), tuple(firsts[:3]))
        lines = [
            msg("“{name}” ← model(other columns)", name=name),
            msg("change = {change:.2g}", change=figures.change),
        ]
        if figures.mean is not None:
            lines.append(
                msg("fills: {mean} ± {spread:.3g}", mean=shown(figures.mean), spread=figures.spread)
            )
        return Moment(caption, (3, 4), tuple(lines), name, round=figures.round)

    def guesses(self, step: int) -> dict[str, Cells]:
        """What the gaps hold after this step."""
        final = self.outcome.cells
        if step in (0, len(self) - 1):
            return dict(final) if step else {}
        if self.family == "knn":  # it goes row by row, and from left to right
            now = self.frame(step)
            last = self.sheet.names.index(now.column or "")
            return {
                name: _before(final[name], (now.row or 0) + (place <= last))
                for place, name in enumerate(self.sheet.names)
                if name in final
            }
        found: dict[str, Cells] = {}
        for earlier in range(step, 0, -1):
            found = self._written_by(earlier) | found
            if found.keys() >= final.keys():
                break
        return found

    def _written_by(self, step: int) -> dict[str, Cells]:
        if step not in self._written:
            if len(self._written) > _STEPS_REMEMBERED:
                self._written.clear()
            cells = self.result.trace.frame(step).cells
            self._written[step] = {
                name: in_sheet(self.sheet, self.result, name, each) for name, each in cells.items()
            }
        return self._written[step]


def fill_steps(sheet: Sheet, rule: FillRule, result: Imputation, progress: Progress) -> FillSteps:
    outcome = fill_outcome(FillGaps(rule=rule), sheet, result, progress)
    lacks, spreads = np.zeros(sheet.height, np.bool_), {}
    for name in sheet.gap_counts:
        progress.check()
        lacks |= sheet.gaps(name)
    for name, cells in outcome.cells.items():
        progress.check()
        known = sheet.column(name).filter(~sheet.dropped)
        bins = bins_for(known, cells.values, pin_wild=True)
        spreads[name] = Spread(bins, bins.counts(known))
    # Not by `then`, which would build every filled column: only single cells are asked for.
    rows, filled = np.flatnonzero(lacks), replace(sheet, outcomes=(*sheet.outcomes, outcome))
    return FillSteps(sheet, filled, result, rows, spreads, _convergence(result))


def _convergence(result: Imputation) -> dict[str, Numbers]:
    found: dict[str, list[tuple[float, float, float]]] = {}
    for step in range(len(result.trace) if result.method == "mice" else 0):
        own = result.trace.frame(step)
        if own.convergence is not None:
            point = own.convergence.round, own.convergence.change, step
            found.setdefault(next(iter(own.cells)), []).append(point)
    return {name: np.array(points) for name, points in found.items()}


def _before(cells: Cells, row: int) -> Cells:
    end = int(np.searchsorted(cells.rows, row))
    return Cells(cells.rows[:end], cells.values[:end])


def _by_column(counts: dict[str, int]) -> tuple[Message, ...]:
    most = sorted(counts.items(), key=lambda each: -each[1])[:3]
    return tuple(msg("“{name}”: {count:,}", name=name, count=count) for name, count in most)


def _vote(step: Step, value: object) -> tuple[Message, ...]:
    distance = msg("d = √(n/|I| · Σ(uᵢ − vᵢ)²) ≥ {far:.3g}", far=step.donors[0].distance)
    heard = [each for each in step.donors if each.share > 0]
    between = "; " if "," in numeral(0.5) else ", "
    values = between.join(shown(each.value) for each in heard[:_DONORS_SUMMED]) + "…" * (
        len(heard) > _DONORS_SUMMED
    )
    if isinstance(heard[0].value, str | bool):
        return distance, msg("vote({values}) = {value}", values=values, value=shown(value))
    return distance, msg("mean({values}) → {value}", values=values, value=shown(value))
