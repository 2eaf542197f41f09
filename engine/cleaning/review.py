"""What an outlier rule finds in a sheet, less what a person has chosen to keep."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.cleaning.numbering import with_file_rows
from engine.cleaning.sheet import Chosen, Mask, Sheet, among, nonempty
from engine.core.messages import Message
from engine.core.progress import Progress
from engine.imputation.cells import Rows
from engine.outliers import Outliers

FIRST_REASONS = 12


@dataclass(frozen=True, eq=False)
class Review:
    sheet: Sheet
    odd: Outliers  # of the live rows
    rows: Rows  # of the sheet, the strangest first
    blamed: Mask  # `rows` by `odd.columns`

    @cached_property
    def cells(self) -> Chosen:
        columns = zip(self.odd.columns, self.blamed.T, strict=True)
        return nonempty({name: np.sort(self.rows[own]) for name, own in columns})

    def live_row(self, row: int) -> int | None:
        places = among(np.array([row]), self.sheet.alive)[1]
        return int(places[0]) if len(places) else None

    def cell_of(self, place: int) -> tuple[int, str]:
        """The first cell to blame in the row at this place of `rows`."""
        return int(self.rows[place]), self.odd.columns[int(self.blamed[place].argmax())]

    def score(self, row: int) -> float:
        return float(self.odd.scores[self.live_row(row)])

    def reason(self, row: int) -> Message:
        """Of a row that has not been dropped."""
        place = self.live_row(row)
        assert place is not None
        return with_file_rows(self.odd.reason(place), self.sheet.live_file_rows)

    def with_first_reasons(self, progress: Progress) -> "Review":
        """Works them out now, so that a list's first screenful does not hold up the window."""
        for row in self.rows[:FIRST_REASONS]:
            progress.check()
            self.reason(row)
        return self

    def oddest_cells(self, rows: Rows) -> Chosen:
        """What to treat when whole rows were chosen, flagged or not."""
        places = among(np.unique(rows), self.sheet.alive)[1]
        columns = zip(self.odd.columns, self.odd.blamed(places).T, strict=True)
        return nonempty({name: self.sheet.alive[places[own]] for name, own in columns})


def review(sheet: Sheet, odd: Outliers, progress: Progress) -> Review:
    flagged = odd.flagged_rows
    rows, blamed = sheet.alive[flagged], odd.blamed(flagged, progress).copy()
    for place, name in enumerate(odd.columns):
        blamed[:, place] &= ~sheet.is_kept(name, rows)
    still_open = np.asarray(blamed.any(axis=1))
    return Review(sheet, odd, rows[still_open], blamed[still_open])
