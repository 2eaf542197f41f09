"""Kernel density: a bump on every row, and a high score where the bumps add up to little."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.outliers.cutoffs import FALSE_ALARMS, tail_cutoff
from engine.outliers.grouped import GroupedModel, rows_to_fit
from engine.outliers.maps import MOST_ROWS, Placing, fit_map, spacings, squared_distances, unmapped
from engine.outliers.model import Fit, Floats, Indices, Inputs, Step, draw_rows, sample_notes
from engine.outliers.parameters import DensityParameters
from engine.outliers.space import fit_space

_ROWS_AT_ONCE = 64  # their distances to every bump stay in the processor's cache
_FAINTEST = -80  # the log of a bump too low to count; lower ones are slow to compute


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
        scores = np.empty(len(points))
        for start in range(0, len(points), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            scores[rows] = self.score_places(self.place(points[rows]))
        return scores

    def score_places(self, places: Floats) -> Floats:
        return self._score_distances(squared_distances(places, self.centres), self.bumps)

    def without(self, rows: Indices) -> Self:
        staying = self.staying(rows)
        fitted, centres = self.fitted[staying], self.centres[staying]
        bumps = self.bumps - (not staying.all())  # as for a row scored without itself
        return replace(super().without(rows), fitted=fitted, centres=centres, bumps=bumps)

    def score_centres(self) -> Floats:
        """Each without its own bump."""
        squared = squared_distances(self.centres, self.centres)
        np.fill_diagonal(squared, np.inf)
        return self._score_distances(squared, len(self.centres) - 1)

    def lone_score(self, distance: float) -> float:
        """Of a point with one bump at this distance, and no other near."""
        return float(self._score_distances(np.array([[distance**2]]), len(self.centres))[0])

    def _score_distances(self, squared: Floats, bumps: int) -> Floats:
        # Heights are taken relative to the nearest bump, so that far points keep distinct scores.
        steepness, nearest = 0.5 / self.bandwidth**2, squared.min(axis=1)
        squared -= nearest[:, None]
        heights = squared.astype(np.float32)
        heights *= -steepness
        np.exp(np.maximum(heights, _FAINTEST, out=heights), out=heights)
        log_volume = self.dimensions * math.log(self.bandwidth * math.sqrt(2 * math.pi))
        log_total = np.log(heights.sum(axis=1))
        return np.asarray(steepness * nearest - log_total + math.log(bumps) + log_volume)

    def steps(self, row: int) -> list[Step]:
        shown = {"centres": self.centres, "bandwidth": self.bandwidth}
        flattened = msg(
            "{columns:,} columns are flattened to a map by {method}.",
            columns=len(self.space.shapes),
            method=self.projection.upper(),
        )
        bumps = msg(
            "A bump of width {width:.3g} is put on each of {rows:,} rows.",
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
    scores = model.score_table(progress)
    own = model.score_centres()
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
