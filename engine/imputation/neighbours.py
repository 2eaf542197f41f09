"""Filling each gap from the most similar rows."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.distances import GapIndex
from engine.imputation.cells import Cells, Numbers, Rows
from engine.imputation.columns import Column, side_by_side
from engine.imputation.filling import (
    Donor,
    Explanation,
    Filling,
    Step,
    StepTrace,
    Unfilled,
    sample_note,
    shown,
)
from engine.imputation.parameters import KnnParameters
from engine.imputation.votes import settle, shares

_AFFORDABLE_PAIRS = 10**10  # all pairs of 100,000 rows
_FEWEST_DONORS = 5000
_DONORS_A_COLUMN = 500  # a sample must not miss the few rows that have a nearly empty column


class _Offers(NamedTuple):
    """For some cells, row by row: what each of their k neighbours offers."""

    places: Rows  # the column of each cell
    donors: Rows  # -1 for none
    distances: Numbers
    values: Numbers
    say: Numbers


class _Search:
    """Donors are not stored: the search that filled a cell is repeated to explain it."""

    def __init__(self, columns: Sequence[Column], parameters: KnnParameters) -> None:
        self.columns, self.parameters = columns, parameters
        self.is_category = np.array([each.is_category for each in columns])
        self.unknown = np.stack([np.isnan(each.values) for each in columns], axis=1)
        self.receivers = np.flatnonzero(self.unknown.any(axis=1))
        self.donors = self._choose_donors()
        self._donor_values = side_by_side(columns, self.donors, scale=False)
        self.index = GapIndex(
            side_by_side(columns, self.donors, parameters.scale), self.is_category
        )
        self._own_ids = np.full(len(self.unknown), -1)
        self._own_ids[self.donors] = np.arange(len(self.donors))

    def _choose_donors(self) -> Rows:
        """In random order, so that the table's order does not decide between equally near rows."""
        order = np.random.default_rng(self.parameters.seed).permutation(self.columns[0].teaching)
        affordable = max(_AFFORDABLE_PAIRS // max(len(self.receivers), 1), _FEWEST_DONORS)
        size = self.parameters.sample or affordable
        if size >= len(order):
            return order
        chosen = np.arange(len(order)) < size
        for unknown in self.unknown.T:
            chosen[np.flatnonzero(~unknown[order])[: min(size, _DONORS_A_COLUMN)]] = True
        return order[chosen]

    def offers(self, rows: Rows) -> _Offers:
        settings, unknown = self.parameters, self.unknown[rows]
        owners, places = unknown.nonzero()
        ids, distances = self.index.nearest(
            side_by_side(self.columns, rows, settings.scale),
            settings.k,
            having=unknown if settings.search == "cell" else None,
            own_ids=self._own_ids[rows],
        )
        if settings.search == "row":
            ids, distances = ids[owners], distances[owners]
        values = np.where(ids >= 0, self._donor_values[ids, places[:, None]], np.nan)
        say = shares(values, distances if settings.weights == "distance" else None)
        return _Offers(places, np.where(ids >= 0, self.donors[ids], -1), distances, values, say)

    def guess(self, piece: slice) -> tuple[Rows, Numbers, NDArray[np.bool_]]:
        """Each cell's column and value, and whether it had no neighbour at all."""
        offers = self.offers(self.receivers[piece])
        values = settle(offers.values, offers.say, self.is_category[offers.places])
        return offers.places, values, offers.donors[:, 0] < 0


class _Record:
    """Explains the filled cells, and steps through them row by row."""

    def __init__(self, search: _Search, cells: dict[str, Cells]) -> None:
        self._search, self._cells = search, cells
        self._places = {each.name: place for place, each in enumerate(search.columns)}

    @cached_property
    def _order(self) -> Rows:
        width = len(self._places)
        flat = [each.rows * width + self._places[name] for name, each in self._cells.items()]
        return np.sort(np.concatenate(flat))

    def explain(self, row: int, name: str) -> Explanation:
        column = self._search.columns[self._places[name]]
        offers = self._search.offers(np.array([row]))
        cell = int(np.searchsorted(offers.places, self._places[name]))
        donors = tuple(
            Donor(int(donor), column.source[int(donor)] if np.isfinite(value) else None, say, far)
            for donor, value, say, far in zip(
                offers.donors[cell],
                offers.values[cell],
                offers.say[cell].tolist(),
                offers.distances[cell].tolist(),
                strict=True,
            )
            if donor >= 0
        )
        reason = counted(
            "“{name}” in row {row:,} gets {value} from {n} similar row, {far:.3g} away.",
            "“{name}” in row {row:,} gets {value} from {n} similar rows, {far:.3g} or more away.",
            sum(each.share > 0 for each in donors),
            name=name,
            row=row + 1,
            value=shown(self._cell(row, name).values[0]),
            far=next(each.distance for each in donors if each.share > 0),
        )
        return Explanation(reason, donors)

    def step(self, index: int) -> Step:
        row, place = divmod(int(self._order[index]), len(self._places))
        name = self._search.columns[place].name
        why = self.explain(row, name)
        return Step(why.reason, {name: self._cell(row, name)}, why.donors)

    def _cell(self, row: int, name: str) -> Cells:
        rows, values = self._cells[name]
        place = int(np.searchsorted(rows, row))
        return Cells(rows[place : place + 1], values[place : place + 1])


def fill_from_neighbours(
    columns: Sequence[Column], parameters: KnnParameters, progress: Progress
) -> Filling:
    """At least one of the columns has a gap."""
    progress.begin(msg("Finding similar rows"))
    search = _Search(columns, parameters)
    found = run_pieces(search.guess, search.index.pieces(len(search.receivers)), progress)
    places, values, alone = (np.concatenate(part) for part in zip(*found, strict=True))
    cells, failures, any_failed = {}, [], np.isnan(values).any()
    for place, column in enumerate(columns):
        own = places == place
        guesses = column.fitted(values[own]) if parameters.fit_column else values[own]
        cells[column.name] = column.as_cells(guesses)
        for failed, reason in _failures(np.isnan(guesses), alone[own]) if any_failed else ():
            if failed.any():
                rows = np.intersect1d(column.unknown[failed], column.gaps)
                failures.append(Unfilled(column.name, rows, reason))
    record, rows_in_all = _Record(search, cells), columns[0].teaching
    trace = StepTrace(len(values), sum(len(each.rows) for each in cells.values()), record.step)
    sampled = len(search.donors) < rows_in_all
    notes = (sample_note(len(search.donors), rows_in_all),) if sampled else ()
    return Filling(cells, trace, record.explain, tuple(failures), notes)


def _failures(
    failed: NDArray[np.bool_], alone: NDArray[np.bool_]
) -> list[tuple[NDArray[np.bool_], Message]]:
    return [
        (alone, msg("The row shares no known column with any donor. Use another method for it.")),
        (
            failed & ~alone,
            msg("The row’s neighbours lack this cell too. Find neighbours for each cell instead."),
        ),
    ]
