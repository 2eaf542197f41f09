"""Each step's formula, with its real numbers, worked for one row."""

import math
from collections.abc import Callable

import numpy as np

from engine.core.messages import Message, counted, msg
from engine.outliers.automatic import AutomaticModel, row_model
from engine.outliers.density import DensityModel
from engine.outliers.measuring import MEAN_DEVIATION_TO_SIGMA, MEDIAN_DEVIATION_TO_SIGMA
from engine.outliers.model import Floats, Step
from engine.outliers.parameters import IqrParameters, RobustZScoreParameters
from engine.outliers.result import Outliers
from engine.outliers.shapes import NumberShape, scaled
from engine.outliers.wording import number, span

Formula = tuple[Message, ...]

_MOST_SHARES = 4


def formula(odd: Outliers, step: Step, row: int) -> Formula:
    return _BY_STAGE[step.stage](odd, step, row)


def _short(value: float) -> str:
    return number(value, 4).replace("-", "−")


def _term(value: float) -> str:
    """Fit to follow a minus sign."""
    return f"({_short(value)})" if value < 0 else _short(value)


def _value(odd: Outliers, step: Step, row: int) -> float:
    return float(odd.model.inputs.table.values[row, odd.columns.index(step.shown["column"])])


def _point(odd: Outliers, row: int) -> Floats:
    return row_model(odd.model).space.points(odd.model.inputs.table.values[[row]])


def _gap(row: int) -> Message:
    return msg("row {row:,} has a gap here", row=row + 1)


def _measured(step: Step, value: float) -> tuple[float, float]:
    """The larger and the smaller of the value and the nearest point that it is measured from."""
    start = min(max(value, step.shown["low"]), step.shown["high"])
    return max(value, start), min(value, start)


def _centre(odd: Outliers, step: Step, row: int) -> Formula:
    low, high, value = step.shown["low"], step.shown["high"], _value(odd, step, row)
    first = msg("centre = {centre}", centre=_short(low))
    if low != high:
        first = msg("box = {ends}", ends=span(low, high))
    if math.isnan(value):
        return first, _gap(row)
    if low < value < high:
        return first, msg("row {row:,}: {value} is inside it", row=row + 1, value=_short(value))
    larger, smaller = _measured(step, value)
    return first, msg(
        "row {row:,}: {larger} − {smaller} = {distance} away",
        row=row + 1,
        larger=_short(larger),
        smaller=_term(smaller),
        distance=_short(larger - smaller),
    )


def _spread(odd: Outliers, step: Step, row: int) -> Formula:
    rule, spread, value = odd.parameters, step.shown["spread"], _value(odd, step, row)
    first = msg("spread = √(Σ(x − mean)² ÷ (n − 1)) = {spread}", spread=_short(spread))
    if isinstance(rule, IqrParameters):
        first = msg("spread = the box’s width = {spread}", spread=_short(spread))
        if not math.isclose(step.shown["high"] - step.shown["low"], spread):
            first = msg("spread = {spread}", spread=_short(spread))
    elif isinstance(rule, RobustZScoreParameters):
        by_mean = rule.deviation == "mean" or step.shown["is_tied"]
        factor = MEAN_DEVIATION_TO_SIGMA if by_mean else MEDIAN_DEVIATION_TO_SIGMA
        first = msg(
            "spread = {factor} × {distance} = {spread}",
            factor=factor,
            distance=_short(spread / factor),
            spread=_short(spread),
        )
    if math.isnan(value):
        return first, _gap(row)
    larger, smaller = _measured(step, value)
    return first, msg(
        "row {row:,}: {distance} ÷ {spread} = {score} spreads",
        row=row + 1,
        distance=_short(larger - smaller),
        spread=_short(spread),
        score=_short((larger - smaller) / spread),
    )


def _fences(odd: Outliers, step: Step, row: int) -> Formula:
    shown, value = step.shown, _value(odd, step, row)
    cutoff, spread = number(shown["cutoff"], 3), _short(shown["spread"])
    low, high = shown["fences"]
    return (
        msg(
            "{start} − {cutoff} × {spread} = {end}",
            start=_short(shown["low"]),
            end=_short(low),
            cutoff=cutoff,
            spread=spread,
        ),
        msg(
            "{start} + {cutoff} × {spread} = {end}",
            start=_short(shown["high"]),
            end=_short(high),
            cutoff=cutoff,
            spread=spread,
        ),
        _against_fences(row, value, low, high),
    )


def _against_fences(row: int, value: float, low: float, high: float) -> Message:
    if math.isnan(value):
        return _gap(row)
    if low <= value <= high:
        return msg("row {row:,}: {value} is between them", row=row + 1, value=_short(value))
    return msg("row {row:,}: {value} is outside", row=row + 1, value=_short(value))


def _scale(odd: Outliers, step: Step, row: int) -> Formula:
    """Worked for the row's farthest number."""
    shapes, values = row_model(odd.model).space.shapes, odd.model.inputs.table.values[row]
    point = scaled(values[None], shapes)[0]
    general = msg("z = (value − centre) ÷ spread")
    for place in np.argsort(-np.abs(point)):
        if isinstance(shape := shapes[place], NumberShape) and not np.isnan(point[place]):
            which = msg("row {row:,}, “{name}”:", row=row + 1, name=odd.columns[place])
            return general, which, _standardised(shape, values[place], point[place])
    return general, msg("row {row:,} has no number; a label counts by its rarity", row=row + 1)


def _standardised(shape: NumberShape, value: float, z: float) -> Message:
    given, scaled, centre = _short(value), _short(z), shape.value_at(0)
    if value < shape.slips_below or value > shape.slips_above:
        return msg("{value} may be a slip, and counts double: z = {z}", value=given, z=scaled)
    if shape.bend:
        return msg("on a log scale, {value} gives z = {z}", value=given, z=scaled)
    if not math.isclose(float(value) - centre, z * shape.spread, rel_tol=1e-6, abs_tol=1e-9):
        return msg("{value} is held to z = {z}", value=given, z=scaled)
    return msg(
        "z = ({value} − {centre}) ÷ {spread} = {z}",
        centre=_term(centre),
        spread=_short(shape.spread),
        value=given,
        z=scaled,
    )


def _share(distance: float, limit: float) -> Message:
    return msg(
        "distance ÷ limit = {distance} ÷ {limit} = {share}",
        distance=_short(distance),
        limit=_short(limit),
        share=number(distance / limit, 3),
    )


def _column(odd: Outliers, step: Step, row: int) -> Formula:
    shape, cutoff, value = step.shown["shape"], step.shown["cutoff"], _value(odd, step, row)
    if math.isnan(value):
        return msg("limit = {limit} spreads", limit=_short(cutoff)), _gap(row)
    assert isinstance(odd.model, AutomaticModel)
    place = odd.columns.index(step.shown["column"])
    distance, z = odd.model.cell_distance(row, place), shape.scaled(np.array([value]))[0]
    if not isinstance(shape, NumberShape):
        return odd.model.combinations.cell_words(row, place), _share(distance, cutoff)
    worked = _standardised(shape, value, z)
    if math.isclose(distance, abs(z)):
        return worked, _share(distance, cutoff)
    alone = msg("without row {row:,} itself: {distance}", row=row + 1, distance=_short(distance))
    return worked, alone, _share(distance, cutoff)


def _ellipse(odd: Outliers, step: Step, row: int) -> Formula:
    squared = float(step.shown["bell"].squared_distances(_point(odd, row))[0])
    general = msg("d² = (x − centre)ᵀ Σ⁻¹ (x − centre)")
    worked = msg(
        "row {row:,}: d = √{squared} = {distance}",
        row=row + 1,
        squared=_short(squared),
        distance=_short(math.sqrt(squared)),
    )
    if isinstance(odd.model, AutomaticModel):
        limit = _short(odd.model.combination_cutoff)
        return general, worked, msg("limit = {limit}", limit=limit)
    if step.shown["is_last"] and not math.isclose(squared, odd.scores[row] ** 2, rel_tol=1e-3):
        own = _short(odd.scores[row])
        return general, worked, msg("from the others’ ellipse: d = {distance}", distance=own)
    return general, worked


def _round(odd: Outliers, step: Step, row: int) -> Formula:
    mixture = step.shown["mixture"]
    logs, shares = mixture.expect(mixture.squared_distances(_point(odd, row)))

    def listing(parts: Floats) -> str:
        more = ", …" * (len(parts) > _MOST_SHARES)
        return ", ".join(f"{part:.0%}" for part in parts[:_MOST_SHARES]) + more

    return (
        msg("the groups’ weights: {weights}", weights=listing(mixture.weights)),
        msg("their shares in row {row:,}: {shares}", row=row + 1, shares=listing(shares[:, 0])),
        msg("−log(Σ weight × bell) = {score}", score=_short(-logs[0])),
    )


def _map(odd: Outliers, step: Step, row: int) -> Formula:
    assert isinstance(odd.model, DensityModel)
    if not odd.model.has_map:
        return msg("the rows are flat already"), msg("columns: {n:,}", n=len(odd.columns))
    across, up, off = map(_short, odd.model.place(_point(odd, row))[0])
    return (
        msg("row {row:,} lands at ({across}, {up})", row=row + 1, across=across, up=up),
        msg("its height off the map is {off}", off=off),
    )


def _bumps(odd: Outliers, step: Step, row: int) -> Formula:
    assert isinstance(odd.model, DensityModel)
    width = _short(step.shown["bandwidth"])
    chosen = msg("width = {width}", width=width)
    if getattr(odd.parameters, "bandwidth", None) is None:
        chosen = msg(
            "width = {rows:,}^(−1 ÷ ({dimensions} + 4)) = {width}",
            rows=odd.model.bumps,
            dimensions=odd.model.dimensions,
            width=width,
        )
    return chosen, msg("bump ∝ exp(−distance² ÷ (2 × {width}²))", width=width)


def _density(odd: Outliers, step: Step, row: int) -> Formula:
    score = float(odd.scores[row])
    density = _short(math.exp(-score)) if abs(score) < 200 else f"e^{_term(-score)}"
    return (
        msg("density at row {row:,} = {density}", row=row + 1, density=density),
        msg("score = −log({density}) = {score}", density=density, score=_short(score)),
    )


def _cut(odd: Outliers, step: Step, row: int) -> Formula:
    shown, value = step.shown, _value(odd, step, row)
    left = counted(
        "{before:,} rows → {n:,} row, at depth {depth}",
        "{before:,} rows → {n:,} rows, at depth {depth}",
        shown["left"],
        before=shown["before"],
        depth=shown["depth"],
    )
    place = odd.columns.index(shown["column"])
    if math.isnan(value):
        return msg("row {row:,} has a gap, and goes by its expected value", row=row + 1), left
    if odd.model.inputs.table.is_category[place]:
        return row_model(odd.model).cell_words(row, place), left
    return msg(
        "row {row:,}: {value} {sign} {at}",
        row=row + 1,
        value=_short(value),
        sign=">" if shown["above"] else "≤",
        at=_short(shown["at"]),
    ), left


def _score(odd: Outliers, step: Step, row: int) -> Formula:
    shown = step.shown
    by_cuts = msg(
        "2^(−{cuts:.2f} ÷ {usual:.2f}) = {score:.3f}",
        cuts=shown["cuts"],
        usual=shown["usual"],
        score=2 ** (-shown["cuts"] / shown["usual"]),
    )
    if "phase" in shown:
        return by_cuts, msg("raised to {score:.3f}", score=shown["score"])
    return msg("score = 2^(−mean cuts ÷ usual cuts)"), by_cuts


def _flags(odd: Outliers, step: Step, row: int) -> Formula:
    score, cutoff = _short(odd.scores[row]), _short(odd.threshold)
    first = msg("row {row:,} scores {score}", row=row + 1, score=score)
    if odd.scores[row] > odd.threshold:
        return first, msg("{score} > {cutoff}, so it is flagged", score=score, cutoff=cutoff)
    return first, msg("{score} ≤ {cutoff}, so it is not flagged", score=score, cutoff=cutoff)


_BY_STAGE: dict[str, Callable[[Outliers, Step, int], Formula]] = {
    "centre": _centre,
    "spread": _spread,
    "fences": _fences,
    "scale": _scale,
    "column": _column,
    "ellipse": _ellipse,
    "round": _round,
    "map": _map,
    "bumps": _bumps,
    "density": _density,
    "cut": _cut,
    "score": _score,
    "flags": _flags,
}
