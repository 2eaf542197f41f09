"""`find_outliers`: from a table to a score for each row."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
import polars as pl

from engine.core.blas import single_threaded_blas
from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.core.parameters import method_named
from engine.core.progress import Progress
from engine.outliers.automatic import fit_automatic
from engine.outliers.density import fit_density
from engine.outliers.forest import fit_forest
from engine.outliers.mahalanobis import fit_mahalanobis
from engine.outliers.mixture import fit_mixture
from engine.outliers.model import FEWEST_VALUES, Fit, Inputs
from engine.outliers.parameters import DEFAULT_METHOD, METHODS, OutlierParameters
from engine.outliers.result import Outliers
from engine.outliers.rules import fit_rule
from engine.tables.matrix import to_matrix, to_matrix_like

_FITTERS: dict[str, Callable[[Inputs, Any, Progress], Fit]] = {
    DEFAULT_METHOD: fit_automatic,
    "z_score": fit_rule,
    "robust_z_score": fit_rule,
    "iqr": fit_rule,
    "kernel_density": fit_density,
    "mahalanobis": fit_mahalanobis,
    "gaussian_mixture": fit_mixture,
    "isolation_forest": fit_forest,
}


def find_outliers(
    frame: pl.DataFrame,
    method: str | None = None,
    *,
    reference: pl.DataFrame | None = None,
    columns: Sequence[str] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Outliers:
    """Score each row against the others, or against the rows of a clean `reference`.

    `settings` are fields of the method's model in `METHODS`.
    """
    method = DEFAULT_METHOD if method is None else method
    parameters, progress = method_named(method, METHODS).checked(settings), progress or Progress()
    progress.begin(msg("Learning what is usual"))
    return fit_inputs(
        *read_inputs(frame, reference, columns, progress), method, parameters, progress
    )


def read_inputs(
    frame: pl.DataFrame,
    reference: pl.DataFrame | None,
    columns: Sequence[str] | None,
    progress: Progress,
) -> tuple[Inputs, tuple[Message, ...]]:
    """With notes on the columns that were left out."""
    inputs = _inputs(frame, reference, columns, progress)
    return inputs, _left_out_notes(frame, inputs) if columns is None else ()


def fit_inputs(
    inputs: Inputs,
    notes: tuple[Message, ...],
    method: str,
    parameters: OutlierParameters,
    progress: Progress,
) -> Outliers:
    fitter = _FITTERS[method]
    with nullcontext() if fitter is fit_rule else single_threaded_blas():  # rules use no matrices
        fit = fitter(inputs, parameters, progress)
    notes = fit.notes + notes
    fit.scores.setflags(write=False)
    return Outliers(method, parameters, fit.scores, float(fit.threshold), notes, fit.model)


def _left_out_notes(frame: pl.DataFrame, inputs: Inputs) -> tuple[Message, ...]:
    if len(inputs.table.names) == frame.width:
        return ()
    used = set(inputs.table.names)
    names = ", ".join(name for name in frame.columns if name not in used)
    if inputs.fits_itself:
        return (msg("Left out as identifiers, dates, free text or blank: {names}.", names=names),)
    return (
        msg("Left out, having no numbers or categories in the reference: {names}.", names=names),
    )


def _inputs(
    frame: pl.DataFrame,
    reference: pl.DataFrame | None,
    columns: Sequence[str] | None,
    progress: Progress,
) -> Inputs:
    if frame.is_empty():
        raise StepglassError(msg("The table has no rows to check."))
    if columns is not None:
        columns = [columns] if isinstance(columns, str) else list(dict.fromkeys(columns))
    if reference is None:
        table = basis = to_matrix(frame, columns, progress)
    else:
        if columns is None:  # the reference is the better judge of which columns name rows
            columns = [name for name in to_matrix(reference).names if name in frame.schema]
        basis = to_matrix(reference, columns, progress)
        table = to_matrix_like(frame, basis)
    if len(basis.values) < FEWEST_VALUES:
        raise StepglassError(
            msg(
                "At least {fewest} rows are needed to learn what is usual. Add rows, or give a "
                "larger reference table.",
                fewest=FEWEST_VALUES,
            )
        )
    if not any(np.count_nonzero(np.isfinite(column)) >= FEWEST_VALUES for column in basis.values.T):
        raise StepglassError(
            msg(
                "There is no column to check: one needs at least {fewest} numbers or categories, "
                "and must be in the reference table too, if there is one. Dates, identifiers and "
                "free text are left out unless you choose them.",
                fewest=FEWEST_VALUES,
            )
        )
    return Inputs(table, basis)
