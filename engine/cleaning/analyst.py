"""The jobs of the Tables tab. Each takes up what the earlier ones have already worked out."""

import io
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

import polars as pl

from engine.cleaning.actions import Action, last_fill
from engine.cleaning.cleaner import Cleaner
from engine.cleaning.display import Looks, looks_of
from engine.cleaning.exporting import export
from engine.cleaning.fitting import own_names
from engine.cleaning.lessons.fill_steps import FillSteps, fill_steps
from engine.cleaning.lessons.gap_survey import GapSurvey, survey_gaps
from engine.cleaning.lessons.many_fills import (
    Fills,
    PooledColumn,
    make_fills,
    pooled_column,
)
from engine.cleaning.lessons.scores import ScoreLesson, score_lesson
from engine.cleaning.lessons.side_by_side import SideBySide, side_by_side
from engine.cleaning.lessons.story import file_cells
from engine.cleaning.lessons.trial import Trial, run_trial
from engine.cleaning.problems import Problems
from engine.cleaning.recipe import Recipe, reading_for
from engine.cleaning.rules import FillRule, OutlierRule
from engine.cleaning.sheet import NO_ROWS, Sheet
from engine.cleaning.tidying import repeated_rows, respellings_in
from engine.cleaning.view import View, rows_in_view
from engine.core.errors import StepglassError
from engine.core.memo import Memo
from engine.core.messages import Message, tr
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.core.threads import run_pieces
from engine.imputation.cells import Rows
from engine.imputation.multiple import MultipleParameters
from engine.imputation.punching import PunchParameters
from engine.outliers.comparison import Comparison, compare_methods
from engine.tables.findings import Question
from engine.tables.parameters import ReadParameters
from engine.tables.suspicions import gap_code_question, suspected_gap_codes

Subject = TypeVar("Subject")
Axes = tuple[str | None, str | None]

_CELLS_TO_REVIEW_AT_ONCE = 200_000  # with more, the grid is shown first
_RARE_REPEATS = 0.05  # where more rows repeat, it is in the nature of the table


@dataclass(frozen=True)
class Request:
    source: Source
    version: object  # of the file, so that a job is another one once the file has changed
    reading: ReadParameters
    actions: tuple[Action, ...]

    def before_fill(self) -> "Request":
        """Without the last fill and what follows it, so that its gaps can still be studied."""
        return replace(self, actions=self.actions[: last_fill(self.actions)])


@dataclass(frozen=True, eq=False)
class Listing:
    view: View
    rows: Rows
    file_cells: pl.DataFrame
    problems: Problems
    questions: tuple[Question, ...]


@dataclass(frozen=True, eq=False)
class Uncertainty:
    fills: Fills
    column: PooledColumn | None


@dataclass(frozen=True, eq=False)
class Study(Generic[Subject]):
    sheet: Sheet  # after the whole history
    looks: Looks
    subject: Subject


class Analyst:
    def __init__(self) -> None:
        self._cleaner = Cleaner()
        self._fitter = self._cleaner.fitter
        self._looks = Memo(
            lambda table, _: (looks_of(table), file_cells(table), suspected_gap_codes(table))
        )
        self._comparisons = Memo(self._compare)
        self._surveys, self._trials = Memo(survey_gaps), Memo(run_trial)
        self._fills = Memo(make_fills)

    def sheet(self, request: Request, progress: Progress) -> Sheet:
        return self._cleaner.clean(request.source, request.reading, request.actions, progress)

    def _study(self, request: Request, subject: Subject, progress: Progress) -> Study[Subject]:
        sheet = self.sheet(request, progress)
        return Study(sheet, self._looks(sheet.table, progress=progress)[0], subject)

    def listing(
        self,
        request: Request,
        view: View,
        rule: OutlierRule,
        real: tuple[str, ...],
        progress: Progress,
    ) -> Study[Listing]:
        sheet = self.sheet(request, progress)
        small = sheet.height * len(sheet.names) <= _CELLS_TO_REVIEW_AT_ONCE
        problems = (
            self.problems(sheet, rule, progress)
            if small or view.show == "odd"
            else Problems(sheet, None)
        )
        rows = rows_in_view(sheet, view, problems.outliers, progress)
        looks, cells, codes = self._looks(sheet.table, progress=progress)
        doubts = filter(None, [gap_code_question(sheet.table, codes, real)])
        len(problems)  # counts the gaps here, and not on the GUI thread
        return Study(
            sheet, looks, Listing(view, rows, cells, problems, (*sheet.table.questions, *doubts))
        )

    def problems(self, sheet: Sheet, rule: OutlierRule, progress: Progress) -> Problems:
        found = run_pieces(partial(respellings_in, sheet), sheet.names, progress.silent())
        spellings = [each for own in found for each in own]
        repeats = repeated_rows(sheet, progress)
        if len(repeats) > max(1, _RARE_REPEATS * len(sheet.alive)):
            repeats = NO_ROWS
        try:
            review = self._fitter.review(sheet, rule, progress).with_first_reasons(progress)
            return Problems(sheet, review, spellings, repeats)
        except StepglassError as error:
            return Problems(sheet, error.message, spellings, repeats)

    def scores(
        self, request: Request, rule: OutlierRule, axes: Axes, row: int | None, progress: Progress
    ) -> Study[ScoreLesson]:
        review = self._fitter.review(self.sheet(request, progress), rule, progress)
        review.with_first_reasons(progress)
        return self._study(request, score_lesson(review, *axes, row, progress), progress)

    def comparison(
        self, request: Request, rule: OutlierRule, axes: Axes, progress: Progress
    ) -> Study[SideBySide]:
        sheet = self.sheet(request, progress)
        comparison = self._comparisons(sheet, rule, progress=progress)
        return self._study(request, side_by_side(sheet, comparison, *axes, progress), progress)

    def _compare(self, sheet: Sheet, rule: OutlierRule, progress: Progress) -> Comparison:
        scope = self._fitter.scope(sheet, rule, progress)
        return compare_methods(sheet.live, progress=progress, **scope)

    def gaps(self, request: Request, progress: Progress) -> Study[GapSurvey]:
        survey = self._surveys(self.sheet(request.before_fill(), progress), progress=progress)
        return self._study(request, survey, progress)

    def fill(self, request: Request, rule: FillRule, progress: Progress) -> Study[FillSteps]:
        sheet = self.sheet(request.before_fill(), progress)
        steps = fill_steps(sheet, rule, self._fitter.fill(sheet, rule, progress), progress)
        return self._study(request, steps, progress)

    def trial(
        self,
        request: Request,
        hiding: PunchParameters,
        columns: tuple[str, ...] | None,
        progress: Progress,
    ) -> Study[Trial]:
        sheet = self.sheet(request.before_fill(), progress)
        names = columns and own_names(columns, sheet.names)
        return self._study(request, self._trials(sheet, hiding, names, progress=progress), progress)

    def uncertainty(
        self,
        request: Request,
        parameters: MultipleParameters,
        column: str | None,
        progress: Progress,
    ) -> Study[Uncertainty]:
        sheet = self.sheet(request.before_fill(), progress)
        fills = self._fills(sheet, parameters, progress=progress)
        return self._study(request, Uncertainty(fills, pooled_column(fills, column)), progress)

    def export(self, request: Request, path: Path, progress: Progress) -> tuple[Message, ...]:
        return export(self.sheet(request, progress), path, progress=progress)

    def as_source(self, request: Request, progress: Progress) -> Source:
        """The cleaned table, for another tab."""
        stream = io.BytesIO()
        self.sheet(request, progress).live.write_parquet(stream)
        return Source(tr("{name}, cleaned", name=Path(request.source.name).stem), stream.getvalue())

    def with_recipe(self, request: Request, recipe: Recipe, progress: Progress) -> Request:
        reading = reading_for(recipe, request.source, request.reading, self._cleaner, progress)
        return replace(request, reading=reading, actions=recipe.actions)
