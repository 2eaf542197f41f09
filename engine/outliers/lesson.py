"""What the Why panel says about each method: its name, its pseudocode and the lines to light."""

from engine.core.messages import Message, msg
from engine.outliers.formulas import formula
from engine.outliers.model import Step
from engine.outliers.parameters import (
    DEFAULT_METHOD,
    DensityParameters,
    IqrParameters,
    MahalanobisParameters,
    RobustZScoreParameters,
)
from engine.outliers.result import Outliers

METHOD_NAMES: dict[str, Message] = {
    DEFAULT_METHOD: msg("Automatic"),
    "z_score": msg("Far from mean (z-score)"),
    "robust_z_score": msg("Robust z-score"),
    "iqr": msg("Box plot fences (IQR)"),
    "kernel_density": msg("Sparse (kernel density)"),
    "mahalanobis": msg("Ellipse (Mahalanobis)"),
    "gaussian_mixture": msg("Gaussian mixture"),
    "isolation_forest": msg("Isolation forest"),
}

_SCORE_TITLES = {
    DEFAULT_METHOD: msg("Distance, as a share of its cut-off"),
    "z_score": msg("Standard deviations from the mean"),
    "robust_z_score": msg("Robust spreads from the median"),
    "iqr": msg("Spreads (IQR) beyond the quantiles"),
    "kernel_density": msg("Sparseness (−log density)"),
    "mahalanobis": msg("Mahalanobis distance"),
    "gaussian_mixture": msg("Sparseness (−log density)"),
    "isolation_forest": msg("Isolation score"),
}

Line = tuple[int, Message, str]  # the indent, the text, and the phases that light it

_SCALE: Line = (0, msg("put the columns on one scale"), "scale")
_FLAG: Line = (0, msg("flag the scores above the cut-off"), "flags")
_BY_DENSITY: Line = (0, msg("score = −log(density at the row)"), "density flags")
_BY_DISTANCE: Line = (0, msg("score = distance, in ellipse widths"), "flags")

_FIXED: dict[str, list[Line]] = {
    DEFAULT_METHOD: [
        _SCALE,
        (0, msg("for each column:"), "column"),
        (1, msg("measure each cell from the centre"), "column"),
        (0, msg("fit an ellipse; measure each row"), "ellipse"),
        (0, msg("score = largest distance ÷ its limit"), "flags"),
        _FLAG,
    ],
    "mahalanobis": [
        _SCALE,
        (0, msg("centre = the mean of the rows"), "ellipse"),
        (0, msg("ellipse = their covariance"), "ellipse"),
        _BY_DISTANCE,
        _FLAG,
    ],
    "gaussian_mixture": [
        _SCALE,
        (0, msg("start groups on rows far apart"), "start"),
        (0, msg("repeat until the fit settles:"), "round"),
        (1, msg("E: share each row among the groups"), "round"),
        (1, msg("M: move each group to its share"), "round"),
        _BY_DENSITY,
        _FLAG,
    ],
    "isolation_forest": [
        (0, msg("for each tree, on random rows:"), "cut"),
        (1, msg("until the row is alone, or deep:"), "cut"),
        (2, msg("cut a random column at random"), "cut"),
        (2, msg("keep the row’s side"), "cut"),
        (0, msg("score = 2^(−mean cuts ÷ usual cuts)"), "score"),
        (0, msg("raise the score of a wild value"), "raised"),
        _FLAG,
    ],
}
_ROBUST: list[Line] = [
    _SCALE,
    (0, msg("fit an ellipse near the median"), "start"),
    (0, msg("repeat: refit to the nearest 75%"), "tighten"),
    (0, msg("repeat: take back the rows that fit"), "widen"),
    _BY_DISTANCE,
    _FLAG,
]


def score_title(odd: Outliers) -> Message:
    if isinstance(odd.parameters, IqrParameters) and odd.parameters.measured_from == "median":
        return msg("Spreads (IQR) from the median")
    return _SCORE_TITLES[odd.method]


def pseudocode(odd: Outliers) -> tuple[tuple[int, Message], ...]:
    return tuple((indent, text) for indent, text, _ in _lines(odd))


def explain_step(
    odd: Outliers, step: Step, row: int
) -> tuple[tuple[int, ...], tuple[Message, ...]]:
    """The lines to light, and the formula worked for the row, at a step of `trace_of(row)`."""
    phase = step.shown.get("phase", step.stage)
    lit = tuple(index for index, line in enumerate(_lines(odd)) if phase in line[2].split())
    return lit, formula(odd, step, row)


def _lines(odd: Outliers) -> list[Line]:
    parameters = odd.parameters
    if isinstance(parameters, MahalanobisParameters) and parameters.robust:
        return _ROBUST
    if isinstance(parameters, DensityParameters):
        flatten: Line = (0, msg("flatten the rows to a map"), "map")
        return [
            _SCALE,
            *[flatten] * (parameters.projection != "none"),
            (0, msg("put a bump on each row"), "bumps"),
            (0, msg("density = the mean of the bumps"), "density"),
            _BY_DENSITY,
            _FLAG,
        ]
    return _FIXED.get(odd.method) or _rule_lines(odd)


def _rule_lines(odd: Outliers) -> list[Line]:
    parameters = odd.parameters
    centre, spread = msg("centre = the mean"), msg("spread = the standard deviation")
    if isinstance(parameters, IqrParameters):
        centre, spread = msg("centre = the median"), msg("spread = upper − lower quantile")
        if parameters.measured_from == "quartiles":
            centre = msg("box = lower to upper quantile")
    elif isinstance(parameters, RobustZScoreParameters):
        centre, spread = msg("centre = the median"), msg("spread = 1.4826 × median distance")
        if parameters.deviation == "mean":
            spread = msg("spread = 1.2533 × mean distance")
    return [
        (0, msg("for each column:"), "centre spread fences"),
        (1, centre, "centre"),
        (1, spread, "spread"),
        (1, msg("fences = cut-off × spread further out"), "fences"),
        (0, msg("flag the rows with a cell past a fence"), "flags"),
    ]
