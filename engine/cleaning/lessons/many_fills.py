"""Multiple imputation on a sheet: estimates are pooled fill by fill, by Rubin's rules."""

from dataclasses import dataclass

import numpy as np

from engine.cleaning.distribution import Bins, bins_for
from engine.cleaning.sheet import Sheet
from engine.core.errors import StepglassError
from engine.core.lesson import Chapter, Lesson
from engine.core.messages import Message, msg, numeral
from engine.core.progress import Progress
from engine.imputation import compare_stacking, impute_many, pool
from engine.imputation.cells import Numbers, Rows
from engine.imputation.filling import sample_note, shown
from engine.imputation.multiple import MultipleImputation, MultipleParameters
from engine.imputation.pooling import Pooled
from engine.imputation.stacking import StackingParameters, StackingTest

PSEUDOCODE = (
    (0, msg("for each of m seeds:")),
    (1, msg("fill the gaps, with random draws")),
    (1, msg("estimate from that full table")),
    (0, msg("average the estimates")),
    (0, msg("add their variance to their errors")),
)
MOST_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Fills:
    sheet: Sheet
    many: MultipleImputation
    rows: Rows  # of the sheet, for each row that was used
    notes: tuple[Message, ...]


@dataclass(frozen=True, eq=False)
class Pooling(Chapter):
    pooled: Pooled | None  # of the fills so far, once there are two


@dataclass(frozen=True, eq=False)
class PooledColumn(Lesson[Pooling]):
    """The estimate is a number's mean, or the share of a category's commonest label."""

    fills: Fills
    name: str
    subject: Message
    estimates: Numbers  # one a fill
    variances: Numbers
    bins: Bins
    gap_rows: Rows  # of the sheet
    draws: Numbers  # (fills, gaps), as places along `bins`

    def __len__(self) -> int:
        return len(self.estimates) + 1

    def frame(self, step: int) -> Pooling:
        done = min(step + 1, len(self.estimates))
        pooled = None
        if done > 1:
            pooled = pool(self.estimates[:done], self.variances[:done], len(self.fills.rows) - 1)
        if pooled is not None and step == len(self.estimates):
            caption = msg(
                "Pooled over {fills} fills, {subject} is {estimate} ± {error:.2g}. The gaps cause "
                "{share:.0%} of that variance.",
                fills=done,
                subject=self.subject,
                estimate=_to_its_error(pooled.estimate, pooled.standard_error),
                error=pooled.standard_error,
                share=pooled.share_from_gaps,
            )
            return Pooling(caption, (3, 4), _rubin(pooled, done), pooled)
        error = float(self.variances[step]) ** 0.5
        estimate = _to_its_error(float(self.estimates[step]), error)
        caption = msg(
            "In fill {number}, {subject} is {estimate} ± {error:.2g}.",
            number=done,
            subject=self.subject,
            estimate=estimate,
            error=error,
        )
        alone = (msg("One fill cannot show how much the gaps leave open."),)
        return Pooling(caption, (1, 2), alone if pooled is None else _rubin(pooled, done), pooled)

    def about_cell(self, gap: int, fills: int) -> Message:
        draws, row = self.draws[:fills, gap], self.fills.sheet.file_row(self.gap_rows[gap])
        if self.bins.labels:
            votes = np.bincount(draws.astype(np.int64))
            return msg(
                "Row {row:,}: {share:.0%} of the fills give “{label}”.",
                row=row,
                share=votes.max() / len(draws),
                label=self.bins.labels[int(votes.argmax())],
            )
        return msg(
            "Row {row:,}: the fills run from {low} to {high}, with a mean of {mean} and a standard "
            "deviation of {spread:.3g}.",
            row=row,
            low=shown(float(draws.min())),
            high=shown(float(draws.max())),
            mean=shown(float(draws.mean())),
            spread=draws.std(ddof=1) if len(draws) > 1 else 0,
        )


def _to_its_error(estimate: float, error: float) -> str:
    """With as many decimals as two digits of the error have."""
    if not 0 < error < np.inf:
        return shown(estimate)
    return numeral(estimate, f",.{min(max(1 - int(np.floor(np.log10(error))), 0), 12)}f")


def _rubin(pooled: Pooled, fills: int) -> tuple[Message, ...]:
    return (
        msg("T = within + (1 + 1/m) · between"),
        msg(
            "= {within:.3g} + {factor:.3g} · {between:.2g}",
            within=pooled.within,
            factor=1 + 1 / fills,
            between=pooled.between,
        ),
        msg("error = √T = {error:.3g}", error=pooled.standard_error),
    )


def make_fills(sheet: Sheet, parameters: MultipleParameters, progress: Progress) -> Fills:
    rows, notes = sheet.alive, list[Message]()
    if len(rows) > MOST_ROWS:
        notes.append(sample_note(MOST_ROWS, len(rows)))
        rows = np.sort(
            np.random.default_rng(parameters.seed).choice(rows, MOST_ROWS, replace=False)
        )
    many = impute_many(sheet.frame[rows], progress=progress, **dict(parameters))
    return Fills(sheet, many, rows, (*notes, *many.notes))


def pooled_column(fills: Fills, wanted: str | None) -> PooledColumn | None:
    """Of the column with the most gaps, unless another is wanted. None if nothing was filled."""
    many = fills.many
    filled = many.filled(0)
    if not filled:
        return None
    name = wanted if wanted in filled else max(filled, key=lambda each: len(filled[each].rows))
    assert name is not None
    copies = [many.filled(copy)[name].values for copy in range(len(many))]
    known = many.source[name].drop_nulls()
    bins = bins_for(known, *copies)
    draws = np.array([bins.places(each) for each in copies])
    values = np.column_stack([np.tile(bins.places(known), (len(copies), 1)), draws])
    values, subject = (
        values[:, np.isfinite(values).all(axis=0)],
        msg("the mean of “{name}”", name=name),
    )
    if bins.labels:
        values = (values == 0).astype(float)
        subject = msg("the share of “{label}” in “{name}”", label=bins.labels[0], name=name)
    variances = values.var(axis=1, ddof=1) / values.shape[1]
    rows = fills.rows[filled[name].rows]
    return PooledColumn(fills, name, subject, values.mean(axis=1), variances, bins, rows, draws)


def try_stacking(
    fills: Fills, target: str, learner: str, progress: Progress
) -> StackingTest | Message:
    """A message says why it cannot be done."""
    settings = dict(fills.many.parameters) | {
        "learner": learner,
        "copies": StackingParameters().copies,
    }
    try:
        return compare_stacking(fills.many.source, target, progress=progress, **settings)
    except StepglassError as error:
        return error.message
