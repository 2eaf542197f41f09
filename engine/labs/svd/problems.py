"""Least-squares problems: three that are generated, and one from a table."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg, tr
from engine.labs.controls import Choice, Columns, Control
from engine.labs.lab import Given
from engine.labs.numbers import centre_and_scale, numbers_of, scaled, some_rows, split
from engine.labs.svd.algebra import Floats
from engine.labs.svd.settings import SvdSettings
from engine.tables.modelling.data import Data

SEEDS, MOST_ROWS = 5, 5000
GRID = np.linspace(-1, 1, 200)
_ROWS, _FEWEST_ROWS, _NOISE = 60, 4, 0.15


@dataclass(frozen=True, eq=False)
class Problem:
    a: Floats
    b: Floats
    held_a: Floats
    held_b: Floats
    names: Sequence[str]
    truth: Floats | None = None  # the weights that made b, if any did
    to_units: Floats | None = None  # turns weights into those of the table's own columns


@dataclass(frozen=True)
class Problems:
    runs: Sequence[Problem]  # one for each seed; the first is shown
    target: str = ""
    controls: Sequence[Control] = ()
    notes: Sequence[Message] = field(default_factory=list)


def terms_at(t: Floats, terms: int) -> Floats:
    """Chebyshev polynomials, the wigglier the smaller, so that short weights mean a calm curve."""
    return np.asarray(chebvander(t, terms - 1) / damping(terms), float)


def damping(terms: int) -> Floats:
    return np.maximum(np.arange(terms), 1.0) ** 1.5


def generated(kind: str, terms: int, seed: int, run: int) -> Problem:
    rng = np.random.default_rng([seed, run])
    if kind == "ill":
        # High powers look alike on 0…1. With no noise, all the error comes from rounding.
        a = np.vander(rng.uniform(0, 1, 2 * _ROWS), terms, increasing=True)
        truth = rng.uniform(0.5, 2, terms) * rng.choice([-1, 1], terms)
        b, names = a @ truth, [f"t^{power}" for power in range(terms)]
        return Problem(a[:_ROWS], b[:_ROWS], a[_ROWS:], b[_ROWS:], names, truth)
    rows = _ROWS if kind == "tall" else terms // 2
    spaced = -np.cos(np.pi * (np.arange(rows) + rng.uniform(0.2, 0.8, rows)) / rows)
    t = np.concatenate([spaced, rng.uniform(-1, 1, _ROWS)])
    a, b = terms_at(t, terms), np.sin(4 * t) + t**2 + rng.normal(0, _NOISE, len(t))
    return Problem(
        a[:rows],
        b[:rows],
        a[rows:],
        b[rows:],
        [f"T{at}(t) / {each:.6g}" for at, each in enumerate(damping(terms))],
    )


def of_table(data: Data, given: Given, settings: SvdSettings, usual: str = "") -> Problems:
    numeric = [name for name in data.usable if data.frame[name].dtype.is_numeric()]
    if not numeric:
        raise StepglassError(msg("The table has no column of numbers to predict. Open another."))
    guess = usual or (data.usual_target if data.usual_target in numeric else numeric[-1])
    target = given.choice("target", numeric, guess)
    others = [name for name in data.usable if name != target]
    inputs = given.columns("inputs", others, others) or others
    answers = data.frame[target].cast(float).to_numpy()
    rows, notes = some_rows(np.flatnonzero(np.abs(answers) < 1e100), MOST_ROWS, settings.seed)
    if len(rows) < _FEWEST_ROWS or not inputs:
        raise StepglassError(
            msg(
                "Least squares needs {n} rows with a value of “{name}”, and one more column.",
                n=_FEWEST_ROWS,
                name=target,
            )
        )
    numbers, b, runs = numbers_of(data.frame[rows], inputs), answers[rows], []
    names = [tr("constant"), *numbers.names]
    for run in range(SEEDS):
        training, held = split(np.arange(len(rows)), (settings.seed, run))
        known = numbers.values[training]
        a = np.column_stack([np.ones(len(b)), scaled(numbers.values, known, settings.standardise)])
        centre, scale = centre_and_scale(known, settings.standardise)
        to_units = np.diag([1, *(1 / scale)])
        to_units[0, 1:] = -centre / scale
        runs.append(Problem(a[training], b[training], a[held], b[held], names, to_units=to_units))
    controls = (
        Choice("target", msg("Predict"), numeric, target),
        Columns("inputs", msg("From"), others, inputs),
    )
    return Problems(runs, target, controls, [*notes, *numbers.notes, *data.notes])
