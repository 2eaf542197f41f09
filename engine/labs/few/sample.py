"""Made-up machines, of which a few are about to fail."""

import numpy as np
import polars as pl

from engine.core.messages import tr
from engine.labs.spelling import once_a_language

_ROWS, _SENSORS, _FAILING = 800, 150, 0.1


@once_a_language
def machines() -> pl.DataFrame:
    """Each noisy sensor is a wave in two hidden things, wear and load. Only wear brings failure."""
    rng = np.random.default_rng(0)
    hidden = rng.normal(size=(_ROWS, 2))
    phases = hidden @ rng.normal(size=(2, _SENSORS)) + 1.4 * rng.normal(size=_SENSORS)
    readings = 1.6 * np.sin(phases) + rng.normal(size=(_ROWS, _SENSORS))
    risk = hidden[:, 0] + 0.7 * rng.normal(size=_ROWS)
    frame = pl.DataFrame(
        readings, [f"{tr('sensor')} {place + 1}" for place in range(_SENSORS)], orient="row"
    )
    fails = risk > np.quantile(risk, 1 - _FAILING)
    return frame.with_columns(
        pl.Series(tr("outcome"), np.where(fails, tr("failing"), tr("running")))
    )
