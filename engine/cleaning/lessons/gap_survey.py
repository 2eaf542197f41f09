"""Where a sheet's gaps are, which come together, and what goes with them."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from engine.cleaning.distribution import Contrast, contrast
from engine.cleaning.sheet import Sheet
from engine.core.lesson import Chapter, Lesson
from engine.core.messages import counted, msg
from engine.core.progress import Progress
from engine.imputation import gap_causes, gap_map, gap_patterns
from engine.imputation.causes import GapCause
from engine.imputation.cells import Rows
from engine.imputation.overview import GapMap, Pattern

PSEUDOCODE = (
    (0, msg("mark every empty cell")),
    (0, msg("group the rows by what they lack")),
    (0, msg("for each column with gaps:")),
    (1, msg("compare the rows with and without")),
    (0, msg("report differences beyond chance")),
)
_OPENING_STEPS = 2
_BANDS = 2000


@dataclass(frozen=True, eq=False)
class Finding(Chapter):
    cause: GapCause | None = None  # the column that the step is about


@dataclass(frozen=True, eq=False)
class GapSurvey(Lesson[Finding]):
    sheet: Sheet
    map: GapMap
    patterns: tuple[Pattern, ...]  # only of rows that lack something
    rows_with_gaps: int
    causes: tuple[GapCause, ...]

    def __len__(self) -> int:
        return _OPENING_STEPS + len(self.causes) + 1 if self.patterns else 1

    def step_of(self, name: str) -> int | None:
        names = [each.column for each in self.causes]
        return _OPENING_STEPS + names.index(name) if name in names else None

    def frame(self, step: int) -> Finding:
        if step == 0:
            return self._count()
        if step == 1:
            return self._commonest()
        if step == len(self) - 1:
            return self._verdict()
        cause = self.causes[step - _OPENING_STEPS]
        share = msg(
            "{gaps:,} / {rows:,} = {share:.1%} gaps",
            gaps=cause.gaps,
            rows=self._rows,
            share=cause.gaps / self._rows,
        )
        tests = [
            msg(
                "“{name}”: AUC {auc:.2f}, p = {p:.1g}",
                name=each.column,
                auc=each.strength,
                p=each.p_value,
            )
            for each in cause.links[:2]
        ]
        none = msg("p ≥ 0.05 for every other column")
        return Finding(cause.verdict, (2, 3), (share, *(tests or [none])), cause)

    @property
    def _rows(self) -> int:
        return len(self.sheet.alive)

    def _count(self) -> Finding:
        gaps, cells = int(self.map.counts.sum()), self._rows * len(self.sheet.names)
        caption = counted(
            "{n:,} cell of {cells:,} is a gap. Rows that lack something: {rows:,}.",
            "{n:,} cells of {cells:,} are gaps. Rows that lack something: {rows:,}.",
            gaps,
            cells=cells,
            rows=self.rows_with_gaps,
        )
        share = msg(
            "{gaps:,} / {cells:,} = {share:.1%} of the cells",
            gaps=gaps,
            cells=cells,
            share=gaps / max(cells, 1),
        )
        return Finding(caption, (0,), (share,))

    def _commonest(self) -> Finding:
        first = self.patterns[0]
        caption = counted(
            "The commonest pattern: {n:,} row lacks just {names}.",
            "The commonest pattern: {n:,} rows lack just {names}.",
            len(first.rows),
            names=pattern_names(first),
        )
        whole = self._rows - self.rows_with_gaps
        kept = msg(
            "Dropping rows with gaps would leave {whole:,} of {rows:,}.",
            whole=whole,
            rows=self._rows,
        )
        return Finding(caption, (1,), (kept,))

    def _verdict(self) -> Finding:
        linked = [each for each in self.causes if each.links]
        caption = counted(
            "Other columns predict the gaps in {linked:,} of {n:,} column with gaps.",
            "Other columns predict the gaps in {linked:,} of {n:,} columns with gaps.",
            len(self.causes),
            linked=len(linked),
        )
        formula = tuple(
            msg(
                "“{name}” goes missing with “{other}”", name=each.column, other=each.links[0].column
            )
            for each in linked[:3]
        )
        return Finding(
            caption, (4,), formula or (msg("They may be completely random."),), self.strongest
        )

    @property
    def strongest(self) -> GapCause | None:
        def strength(cause: GapCause) -> tuple[float, int]:
            return abs(cause.links[0].strength - 0.5) if cause.links else 0, cause.gaps

        return max(self.causes, key=strength, default=None)

    def lacking(self, row: int) -> tuple[str, ...]:
        sheet, rows = self.sheet, np.array([row])
        return tuple(name for name in sheet.gap_counts if sheet.written(name, rows)[0] is None)

    def contrast(self, cause: GapCause) -> Contrast | None:
        """Of the column that predicts the gaps best, or else of the first other number."""
        sheet = self.sheet
        others = (
            name
            for name in sheet.names
            if name != cause.column and sheet.column(name).dtype.is_numeric()
        )
        if (other := cause.links[0].column if cause.links else next(others, None)) is None:
            return None
        lacks = sheet.gaps(cause.column)
        return contrast(
            sheet.column(other), np.flatnonzero(lacks), np.flatnonzero(~lacks & ~sheet.dropped)
        )

    def nearest_gap(self, name: str, live_row: int) -> int | None:
        """As a row of the sheet."""
        rows: Rows = np.flatnonzero(self.sheet.gaps(name))
        return int(rows[np.abs(rows - self.sheet.alive[live_row]).argmin()]) if len(rows) else None


def pattern_names(pattern: Pattern) -> str:
    return ", ".join(pattern.missing[:6]) + "…" * (len(pattern.missing) > 6)


def survey_gaps(sheet: Sheet, progress: Progress) -> GapSurvey:
    progress.begin(msg("Mapping the gaps"))
    # A stray word is no gap here, so that the counts are those of the grid.
    lacks = pl.DataFrame({name: sheet.gaps(name)[sheet.alive] for name in sheet.names})
    holes = lacks.select(pl.all().replace(True, None))
    patterns = tuple(each for each in gap_patterns(holes) if each.missing)
    rows_with_gaps = int(lacks.select(pl.any_horizontal(pl.all())).to_series().sum())
    counts = sheet.gap_counts
    causes = tuple(
        GapCause(each.column, counts[each.column], each.links)
        for each in gap_causes(sheet.live, progress=progress)
        if each.column in counts
    )
    return GapSurvey(sheet, gap_map(holes, _BANDS), patterns, rows_with_gaps, causes)
