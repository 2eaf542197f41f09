"""All the outlier methods on one sheet, one after another."""

from dataclasses import dataclass

from engine.cleaning.numbering import with_file_rows
from engine.cleaning.review import FIRST_REASONS
from engine.cleaning.sheet import Sheet
from engine.core.lesson import Chapter, Lesson
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.imputation.cells import Rows
from engine.outliers.comparison import Comparison
from engine.outliers.lesson import METHOD_NAMES
from engine.outliers.sketch import Sketch, Sketcher

PSEUDOCODE = (
    (0, msg("for each method, at its defaults:")),
    (1, msg("score every row")),
    (1, msg("flag those above its cut-off")),
    (0, msg("count the methods that flag each row")),
)


@dataclass(frozen=True, eq=False)
class SideBySide(Lesson[Chapter]):
    sheet: Sheet
    comparison: Comparison
    sketches: dict[str, Sketch]  # by method, all on the same axes
    rows: Rows  # the comparison's, worked out before the GUI thread asks
    overlap: Rows

    def __len__(self) -> int:
        return len(self.sketches) + 1

    def method_at(self, step: int) -> str | None:
        return [*self.sketches, None][step]

    def frame(self, step: int) -> Chapter:
        method, votes = self.method_at(step), self.comparison.votes
        if method is None:
            return self._verdict()
        odd = self.comparison.results[method]
        flagged = int(odd.flags.sum())
        caption = counted(
            "{method} flags {n:,} row of {rows:,}. Flagged by no other method: {alone:,}.",
            "{method} flags {n:,} rows of {rows:,}. Flagged by no other method: {alone:,}.",
            flagged,
            method=METHOD_NAMES[method],
            rows=len(votes),
            alone=int((votes[odd.flags] == 1).sum()),
        )
        formula = (
            msg("flag if score > {cutoff:.3g}", cutoff=odd.threshold),
            msg(
                "{flagged:,} / {rows:,} = {share:.1%}",
                flagged=flagged,
                rows=len(votes),
                share=flagged / len(votes),
            ),
        )
        return Chapter(caption, (1, 2), formula)

    def _verdict(self) -> Chapter:
        methods, rows = len(self.sketches), self.rows
        votes = self.comparison.votes[rows]
        most, every = int((2 * votes > methods).sum()), int((votes == methods).sum())
        caption = counted(
            "{n:,} row is flagged by some method, {most:,} by most, and {every:,} by all "
            "{methods}.",
            "{n:,} rows are flagged by some method, {most:,} by most, and {every:,} by all "
            "{methods}.",
            len(rows),
            most=most,
            every=every,
            methods=methods,
        )
        if not len(rows):
            caption = msg("None of the {methods} methods flags any row.", methods=methods)
        formula = (
            msg("a row’s votes = the methods that flag it"),
            msg(
                "rows with over {half:g} votes: {most:,} of {rows:,}",
                half=methods / 2,
                most=most,
                rows=len(rows),
            ),
        )
        return Chapter(caption, (3,), formula)

    @property
    def remarks(self) -> list[tuple[str, Message]]:
        """By method: why it was skipped, or that it learnt from a sample."""
        results = self.comparison.results.items()
        notes = [
            (name, note) for name, odd in results for note in odd.notes if "sample" in note.template
        ]
        return [*self.comparison.skipped.items(), *notes]

    def reason(self, method: str, live_row: int) -> Message:
        reason = self.comparison.results[method].reason(live_row)
        return with_file_rows(reason, self.sheet.live_file_rows)

    def flagging(self, live_row: int) -> list[str]:
        return [name for name, odd in self.comparison.results.items() if odd.flags[live_row]]


def side_by_side(
    sheet: Sheet, comparison: Comparison, across: str | None, up: str | None, progress: Progress
) -> SideBySide:
    sketches = {}
    for method, odd in comparison.results.items():
        sketcher = Sketcher(odd, across, up, None, progress)
        across, up = sketcher.across, sketcher.up
        sketches[method] = sketcher.sketch(-1, odd.threshold)
    lesson = SideBySide(sheet, comparison, sketches, comparison.rows, comparison.overlap)
    for row in lesson.rows[:FIRST_REASONS].tolist():  # here, and not while the list is painted
        progress.check()
        lesson.reason(lesson.flagging(row)[0], row)
    return lesson
