"""What rows look like beside their neighbours, for telling data from titles and notes."""

import re
from collections import Counter
from enum import IntEnum, auto
from functools import lru_cache

from engine.tables.dates import looks_like_date
from engine.tables.gaps import ERROR, is_gap
from engine.tables.numbers import looks_like_number

_CLOCK_OR_ERROR = re.compile(rf"\d{{1,2}}:\d\d(:\d\d)?|{ERROR}")


class Kind(IntEnum):
    GAP = auto()
    VALUE = auto()  # a number, a date, a time, or a formula that failed to give one
    WORDS = auto()


@lru_cache(2**12)  # labels and dates repeat
def kind_of(text: str) -> Kind:
    if text.replace(".", "", 1).isdecimal():  # most cells, and quickly known
        return Kind.VALUE
    if looks_like_number(text) or looks_like_date(text) or _CLOCK_OR_ERROR.fullmatch(text):
        return Kind.VALUE
    return Kind.GAP if is_gap(text) else Kind.WORDS


class Shapes:
    """Rows of trimmed cells, by their index."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        # Stray separators of another dialect are as good as blank.
        self.filled = [
            {place: cell for place, cell in enumerate(row) if cell.strip(",;")} for row in rows
        ]
        self.kinds = [{place: kind_of(cell) for place, cell in row.items()} for row in self.filled]
        widths = sorted(
            len(row) for at, row in enumerate(self.filled) if row and not self._is_marked(at)
        )
        if len(widths) > 3:
            widths.pop()  # one long note must not make all other rows look narrow
        self.width = widths[int(0.9 * len(widths))] if widths else 0
        wide = [at for at in range(len(rows)) if self.is_wide(at) and not self._is_marked(at)]
        seen = Counter(item for at in wide[1:] or wide for item in self.kinds[at].items())
        self.value_columns = {
            place
            for (place, kind), count in seen.items()
            if kind is Kind.VALUE and count >= seen[place, Kind.WORDS]
        }

    def is_wide(self, at: int) -> bool:
        return 2 * len(self.filled[at]) > self.width

    def in_value_columns(self, at: int, kind: Kind) -> list[str]:
        return [
            cell
            for place, cell in self.filled[at].items()
            if place in self.value_columns and self.kinds[at][place] is kind
        ]

    def words(self, at: int) -> list[str]:
        return [
            cell for place, cell in self.filled[at].items() if self.kinds[at][place] is Kind.WORDS
        ]

    def is_remark(self, at: int) -> bool:
        """A comment, or a label with its value, as in "Operator:" and a name."""
        cells = list(self.filled[at].values())
        return self.is_comment(at) or (0 < len(cells) <= 2 and cells[0].endswith((":", "=")))

    def is_comment(self, at: int) -> bool:
        """Names may begin with a comment mark too, but then data follow, cell for cell."""
        if not self._is_marked(at):
            return False
        if at + 1 == len(self.rows) or self._is_marked(at + 1) or self.has_only_names(at + 1):
            return True
        return len(self.filled[at]) == 1 or len(self.filled[at]) != self.width

    def _is_marked(self, at: int) -> bool:
        return self.rows[at][0].startswith(("# ", "//", "sep="))

    def has_only_names(self, at: int) -> bool:
        """Words, where other rows have values."""
        return bool(self.in_value_columns(at, Kind.WORDS)) and not self.in_value_columns(
            at, Kind.VALUE
        )
