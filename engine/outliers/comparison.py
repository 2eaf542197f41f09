"""Every method on one table, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.outliers.finding import fit_inputs, read_inputs
from engine.outliers.lesson import METHOD_NAMES
from engine.outliers.model import Indices
from engine.outliers.parameters import DEFAULT_METHOD, METHODS
from engine.outliers.result import Outliers


@dataclass(frozen=True, eq=False)
class Comparison:
    results: dict[str, Outliers]
    skipped: dict[str, Message]  # the methods that do not suit the table, and why

    @cached_property
    def votes(self) -> Indices:
        """One a row: how many methods flag it."""
        return np.asarray(np.sum([each.flags for each in self.results.values()], 0, np.int64))

    @cached_property
    def rows(self) -> Indices:
        """Flagged by any: most votes first, then the strangest by the default method."""
        rows = np.flatnonzero(self.votes)
        return rows[np.lexsort((-self.results[DEFAULT_METHOD].scores[rows], -self.votes[rows]))]

    @cached_property
    def overlap(self) -> Indices:
        """Methods by methods, in the order of `results`: how many rows both flag."""
        flags = [each.flags for each in self.results.values()]
        return np.array([[np.count_nonzero(one & other) for other in flags] for one in flags])


def compare_methods(
    frame: pl.DataFrame,
    *,
    reference: pl.DataFrame | None = None,
    columns: Sequence[str] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Comparison:
    """Each at its defaults."""
    progress, comparison = progress or Progress(), Comparison({}, {})
    progress.begin(msg("Learning what is usual"))
    inputs, notes = read_inputs(frame, reference, columns, progress)
    for done, (method, model) in enumerate(METHODS.items()):
        parameters = model.checked({"seed": seed})
        progress.activity = msg("Comparing: {method}", method=METHOD_NAMES[method])
        progress.advance(done, len(METHODS))
        try:
            comparison.results[method] = fit_inputs(
                inputs, notes, method, parameters, progress.silent()
            )
        except StepglassError as error:
            comparison.skipped[method] = error.message
    return comparison
