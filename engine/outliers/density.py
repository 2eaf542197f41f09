"""Kernel density: a bump on every row, and a high score where the bumps add up to little."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.outliers.blame import heaviest
from engine.outliers.bumps import relative_totals
from engine.outliers.cutoffs import FALSE_ALARMS, tail_cutoff
from engine.outliers.grouped import NOT_FITTED, GroupedModel, rows_to_fit
from engine.outliers.maps import (
    MOST_ROWS,
    SAME_PLACE,
    Placing,
    fit_map,
    spacings,
    squared_distances,
    unmapped,
)
from engine.outliers.model import Fit, Floats, Indices, Inputs, Mask, Step, draw_rows, sample_notes
from engine.outliers.parameters import DensityParameters
from engine.outliers.space import fit_space

_ROWS_AT_ONCE = 64  # their distances to every bump stay in the processor's cache
_MOST_FOR_SINGLES = 300  # of a log height; it is then off by under 0.0001
_CELLS_TRIED = 4


@dataclass(frozen=True, eq=False)
class DensityModel(GroupedModel):
    """The score is minus the log of the density."""

    place: Placing
    centres: Floats
    bumps: int  # what the sum is divided by
    dimensions: int
    bandwidth: float
    projection: str

    @property
    def has_map(self) -> bool:
        return self.place is not unmapped

    def score_points(self, points: Floats) -> Floats:
        return self.score_apart(points, np.full(len(points), NOT_FITTED))

    def score_apart(self, points: Floats, own: Indices) -> Floats:
        scores = np.empty(len(points))
        for start in range(0, len(points), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            logs = self._logs(places := self.place(points[rows]))
            fitted = np.flatnonzero(own[rows] != NOT_FITTED)
            logs[fitted, own[rows][fitted]] = -np.inf
            scores[rows] = self._summed(places, logs, self.bumps)
        return scores

    def score_places(self, places: Floats) -> Floats:
        return self._summed(places, self._logs(places), self.bumps)

    def suspects(self, values: Floats) -> Mask:
        """A try costs a pass over the bumps, so only cells far from the nearest row get one."""
        points, donors = self.space.points(values), self.donors
        squared = squared_distances(points, donors)
        squared[squared < SAME_PLACE] = np.inf  # the row itself
        offsets = np.where(
            np.isnan(values), np.nan, np.abs(points - donors[squared.argmin(axis=1)])
        )
        return ~np.isnan(heaviest(offsets, -np.inf, _CELLS_TRIED))

    def without(self, rows: Indices) -> Self:
        staying = self.staying(rows)
        fitted, centres = self.fitted[staying], self.centres[staying]
        bumps = self.bumps - (not staying.all())  # as for a row scored without itself
        return replace(super().without(rows), fitted=fitted, centres=centres, bumps=bumps)

    def score_centres(self) -> Floats:
        """Each without its own bump."""
        logs = self._logs(self.centres)
        np.fill_diagonal(logs, -np.inf)
        return self._summed(self.centres, logs, len(self.centres) - 1)

    def lone_score(self, distance: float) -> float:
        """Of a point with one bump at this distance, and no other near."""
        return self._steepness * distance**2 + self._log_divisor(len(self.centres))

    @property
    def _steepness(self) -> float:
        return 0.5 / self.bandwidth**2

    def _log_divisor(self, bumps: int) -> float:
        return math.log(bumps) + self.dimensions * math.log(self.bandwidth * math.sqrt(2 * math.pi))

    @cached_property
    def _factors(self) -> NDArray[np.floating]:
        """In single precision, which takes half the time, where its rounding cannot matter."""
        lengths = np.square(self.centres).sum(axis=1)
        factors = self._steepness * np.vstack([2 * self.centres.T, -lengths])
        is_mild = self._steepness * lengths.max() < _MOST_FOR_SINGLES
        return np.ascontiguousarray(factors, np.float32 if is_mild else np.float64)

    def _logs(self, places: Floats) -> NDArray[np.floating]:
        """Of each bump's height at each place, less a term that is alike for every bump."""
        padded = np.ones((len(places), len(self._factors)), self._factors.dtype)
        padded[:, :-1] = places
        return np.asarray(padded @ self._factors)

    def _summed(self, places: Floats, logs: NDArray[np.floating], bumps: int) -> Floats:
        # Heights are taken relative to the nearest bump, so that far points keep distinct scores.
        highest = logs.max(axis=1)
        total = relative_totals(logs, highest)
        alike = self._steepness * np.vecdot(places, places)
        return np.asarray(alike - highest - np.log(total) + self._log_divisor(bumps))

    def steps(self, row: int) -> list[Step]:
        shown = {"centres": self.centres, "bandwidth": self.bandwidth}
        flattened = msg(
            "{columns:,} columns are flattened to a map by {method}.",
            columns=len(self.space.shapes),
            method=self.projection.upper(),
        )
        bumps = msg(
            "A bump of width {width:.3g} is put on each of {rows:,} rows. Wild rows get none, "
            "nor do those with gaps if others suffice.",
            width=self.bandwidth,
            rows=len(self.centres),
        )
        total = msg(
            "The {rows:,} bumps add up to a density. The thinner it is, the higher a row scores.",
            rows=len(self.centres),
        )
        return [
            self.scaling_step(),
            *([Step("map", flattened, shown)] if self.projection != "none" else []),
            Step("bumps", bumps, shown),
            Step("density", total, shown),
        ]


def fit_density(inputs: Inputs, parameters: DensityParameters, progress: Progress) -> Fit:
    space = fit_space(inputs.basis, parameters.straighten, parameters.seed, progress)
    usable = rows_to_fit(space)
    chosen = usable[draw_rows(len(usable), MOST_ROWS[parameters.projection], parameters.seed)]
    progress.begin(msg("Mapping the rows"))
    place = fit_map(space.sample[chosen], parameters.projection, parameters.seed, progress)
    centres = place(space.sample[chosen])
    dimensions = min(len(space.shapes), centres.shape[1] if parameters.projection == "none" else 2)
    bandwidth = parameters.bandwidth or len(centres) ** (-1 / (dimensions + 4))
    model = DensityModel(
        inputs,
        space,
        chosen,
        place,
        centres,
        len(centres),
        dimensions,
        bandwidth,
        parameters.projection,
    )
    own = model.score_centres()
    is_all_scored = inputs.fits_itself and len(chosen) == len(inputs.table.values)
    scores = np.empty(len(own)) if is_all_scored else model.score_table(progress)
    if inputs.fits_itself:
        scores[space.rows[chosen]] = own
    # At the rim of clean data a row is often alone, so being alone takes a wide berth.
    beyond_sample = math.log10(max(len(scores) / len(centres), 1))
    berth = 1.5 + 1.4 * float(np.median(spacings(centres))) + 0.3 * beyond_sample
    threshold = max(model.lone_score(berth), tail_cutoff(own, FALSE_ALARMS / len(scores)))
    notes = (
        sample_notes(len(chosen), len(inputs.basis.values))
        if len(chosen) < len(usable)
        else space.notes
    )
    return Fit(model, scores, threshold, notes)
