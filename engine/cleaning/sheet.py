"""A table and what each step did to it. Only the changes are stored, so any step is at hand."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from weakref import WeakValueDictionary

import numpy as np
import polars as pl
from numpy.typing import NDArray

from engine.cleaning.actions import Action, HandEdit
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.imputation.cells import Cells, Rows, is_gap, with_cells
from engine.imputation.filling import Explanation
from engine.tables import Table
from engine.tables.edited import Change, Edited

Mask = NDArray[np.bool_]
Chosen = Mapping[str, Rows]  # cells, as each column's rows in rising order

NO_ROWS: Rows = np.empty(0, np.int64)
UNTOUCHED = -1


@dataclass(frozen=True, eq=False)
class Outcome:
    """What an action did. Rows are places in the table as read, where dropped rows still count."""

    action: Action
    change: Change = Change.NONE
    cells: Mapping[str, Cells] = field(default_factory=dict)
    dropped: Rows = field(default_factory=lambda: NO_ROWS)
    kept: Chosen = field(default_factory=dict)
    skipped: tuple[Message, ...] = ()
    file_row: int | None = None  # where a hand edit found its first row
    notes: tuple[Message, ...] = ()
    method_notes: tuple[Message, ...] = ()  # how its rule was fitted
    explain: Callable[[int, str], Explanation] | None = (
        None  # of a row and a column that it changed
    )

    @property
    def title(self) -> Message:
        """A hand edit names its row as this file has it."""
        if isinstance(self.action, HandEdit) and self.file_row is not None:
            return self.action.title_at(self.file_row)
        return self.action.title

    @property
    def summary(self) -> Message:
        if changed := sum(len(each.rows) for each in self.cells.values()):
            return {
                Change.EDITED: counted("{n:,} cell edited", "{n:,} cells edited", changed),
                Change.CLIPPED: counted("{n:,} cell clipped", "{n:,} cells clipped", changed),
                Change.BLANKED: counted("{n:,} cell blanked", "{n:,} cells blanked", changed),
                Change.FILLED: counted("{n:,} gap filled", "{n:,} gaps filled", changed),
            }[self.change]
        if len(self.dropped):
            return counted("{n:,} row dropped", "{n:,} rows dropped", len(self.dropped))
        if kept := sum(map(len, self.kept.values())):
            return counted("{n:,} cell kept", "{n:,} cells kept", kept)
        if not self.action.enabled:
            return msg("switched off")
        return msg("skipped") if self.skipped else msg("nothing to change")


@dataclass(frozen=True)
class Sheet:
    source: Source
    table: Table
    outcomes: tuple[Outcome, ...] = ()

    @property
    def names(self) -> list[str]:
        return self.table.frame.columns

    @property
    def height(self) -> int:
        return self.table.frame.height

    def after(self, steps: int) -> "Sheet":
        """The same object while anything holds it, so that its columns are built only once."""
        if steps == len(self.outcomes):
            return self
        return self._earlier.setdefault(steps, replace(self, outcomes=self.outcomes[:steps]))

    @cached_property
    def _earlier(self) -> "WeakValueDictionary[int, Sheet]":
        return WeakValueDictionary()

    def then(self, outcome: Outcome, progress: Progress) -> "Sheet":
        """Takes over the columns that are already built and that the outcome leaves alone."""
        sheet = replace(self, outcomes=(*self.outcomes, outcome))
        sheet._earlier.update({**self._earlier, len(self.outcomes): self})
        sheet._built.update(self._built)
        for name, cells in outcome.cells.items():
            progress.check()
            if name in self._built:
                sheet._built[name] = with_cells(self._built[name], cells)
        return sheet

    def file_row(self, row: int) -> int:
        return int(self.table.rows[int(row)])

    # Cells.

    @cached_property
    def _built(self) -> dict[str, pl.Series]:
        return {}

    def column(self, name: str) -> pl.Series:
        if name not in self._built:
            column, patches = self.table.frame[name], [each for _, each in self._patches(name)]
            self._built[name] = with_cells(column, _merged(patches)) if patches else column
        return self._built[name]

    def take(self, name: str, rows: Rows) -> pl.Series:
        """A few cells, without building their column."""
        if name in self._built:
            return self._built[name].gather(rows)
        taken = self.table.frame[name].gather(rows)
        for _, cells in self._patches(name):
            hits, places = among(rows, cells.rows)
            if len(hits):
                taken = with_cells(taken, Cells(hits, cells.values.gather(places)))
        return taken

    def steps_of(self, name: str, rows: Rows) -> Rows:
        """For each row, the last step that changed its cell, or UNTOUCHED."""
        steps = np.full(len(rows), UNTOUCHED)
        for step, cells in self._patches(name):
            steps[among(rows, cells.rows)[0]] = step
        return steps

    def steps_at(self, name: str, row: int) -> list[int]:
        """All that changed one cell."""
        return [step for step, cells in self._patches(name) if cells.place_of(row) is not None]

    def is_kept(self, name: str, rows: Rows) -> Mask:
        """Or clipped: a refitted cut-off moves a little, and must not flag the cell again."""
        clips = [
            step for step, _ in self._patches(name) if self.outcomes[step].change is Change.CLIPPED
        ]
        kept = np.isin(self.steps_of(name, rows), clips) if clips else np.zeros(len(rows), np.bool_)
        for outcome in self.outcomes:
            if name in outcome.kept:
                kept[among(rows, outcome.kept[name])[0]] = True
        return kept

    def _patches(self, name: str) -> Iterator[tuple[int, Cells]]:
        for step, outcome in enumerate(self.outcomes):
            if name in outcome.cells:
                yield step, outcome.cells[name]

    # Rows.

    @cached_property
    def dropped(self) -> Mask:
        dropped = np.zeros(self.height, np.bool_)
        for outcome in self.outcomes:
            dropped[outcome.dropped] = True
        return dropped

    @cached_property
    def alive(self) -> Rows:
        return np.flatnonzero(~self.dropped)

    @cached_property
    def live_file_rows(self) -> pl.Series:
        return self.table.rows.gather(self.alive) if self.dropped.any() else self.table.rows

    @property
    def frame(self) -> pl.DataFrame:
        """With the dropped rows still in it."""
        return pl.DataFrame([self.column(name) for name in self.names])

    @property
    def live(self) -> pl.DataFrame:
        """The cleaned table. Its row `i` is the sheet's row `alive[i]`."""
        return self.frame.filter(~self.dropped) if self.dropped.any() else self.frame

    def changes(self, name: str) -> NDArray[np.uint8]:
        changes = np.zeros(self.height, np.uint8)
        for step, cells in self._patches(name):
            changes[cells.rows] = self.outcomes[step].change
        return changes

    @property
    def changed_names(self) -> list[str]:
        changed = {name for outcome in self.outcomes for name in outcome.cells}
        return [name for name in self.names if name in changed]

    def edited(self) -> Edited:
        changes = {name: self.changes(name) for name in self.changed_names}
        return Edited(self.table, self.frame, changes, self.dropped)

    # What is still to mend.

    @cached_property
    def strays(self) -> dict[str, Cells]:
        """The words that still stand among numbers or dates. To a model they are gaps."""
        found = {}
        for (name,), own in self.table.strays.partition_by("column", as_dict=True).items():
            rows = own["index"].to_numpy().astype(np.int64)
            standing = self.steps_of(str(name), rows) == UNTOUCHED
            if standing.any():
                found[str(name)] = Cells(rows[standing], own["text"].filter(standing))
        return found

    def stray_rows(self, name: str) -> Rows:
        return self.strays[name].rows if name in self.strays else NO_ROWS

    @cached_property
    def open_strays(self) -> Chosen:
        """Those that nobody has kept or dropped."""
        return nonempty(
            {
                name: rows[~self.dropped[rows] & ~self.is_kept(name, rows)]
                for name, (rows, _) in self.strays.items()
            }
        )

    def gaps(self, name: str) -> Mask:
        gaps = is_gap(self.column(name)).to_numpy() & ~self.dropped
        gaps[self.stray_rows(name)] = False
        return np.asarray(gaps)

    @cached_property
    def gap_counts(self) -> dict[str, int]:
        counts = {
            name: int(np.count_nonzero(self.gaps(name)))
            if self.dropped.any()
            else int(is_gap(self.column(name)).sum()) - len(self.stray_rows(name))
            for name in self.names
        }
        return {name: count for name, count in counts.items() if count}

    def written(self, name: str, rows: Rows) -> pl.Series:
        """As text, with any stray words."""
        texts = as_text(self.take(name, rows))
        hits, places = among(rows, self.stray_rows(name))
        return texts.scatter(hits, self.strays[name].values.gather(places)) if len(hits) else texts


def _merged(patches: list[Cells]) -> Cells:
    """Where several change one cell, the last wins."""
    if len(patches) == 1:
        return patches[0]
    parts = (pl.DataFrame({"row": each.rows, "value": each.values}) for each in patches)
    last = pl.concat(parts, how="vertical_relaxed").unique("row", keep="last").sort("row")
    return Cells(last["row"].to_numpy(), last["value"])


def among(rows: Rows, rising: Rows) -> tuple[Rows, Rows]:
    """Where in `rows` those of `rising` are, and where each of them is in `rising`."""
    if not len(rising):
        return NO_ROWS, NO_ROWS
    places = np.searchsorted(rising, rows).clip(max=len(rising) - 1)
    hits = np.flatnonzero(rising[places] == rows)
    return hits, places[hits]


def nonempty(chosen: Chosen) -> dict[str, Rows]:
    return {name: rows for name, rows in chosen.items() if len(rows)}


def count_cells(chosen: Chosen) -> int:
    return sum(map(len, chosen.values()))


def rows_of(chosen: Chosen) -> Rows:
    return np.unique(np.concatenate([NO_ROWS, *chosen.values()]))


def as_text(cells: pl.Series) -> pl.Series:
    """In full, whatever their type."""
    if cells.dtype.is_nested() or cells.dtype in (pl.Binary, pl.Object, pl.Duration):
        return pl.Series(
            [each if each is None else str(each) for each in cells.to_list()], dtype=pl.String
        )
    if cells.dtype.is_float():
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    texts = cells.cast(pl.String)
    return texts.str.replace(r"\.0+$", "") if cells.dtype == pl.Datetime else texts
