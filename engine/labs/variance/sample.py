"""Made-up journeys to work: quick and sure at night, slow and unsure in the rush hours."""

import numpy as np
import polars as pl

from engine.core.messages import tr
from engine.labs.spelling import once_a_language
from engine.tables.modelling.target import Floats

_ROWS = 800


def true_mean_and_deviation(hour: Floats) -> tuple[Floats, Floats]:
    rush = 0.75 * np.exp(-(((hour - 8.5) / 1.2) ** 2)) + np.exp(-(((hour - 17) / 1.4) ** 2))
    return 20 + 40 * rush, 1.2 + 7 * rush


@once_a_language
def journeys() -> pl.DataFrame:
    rng = np.random.default_rng(0)
    hour = rng.uniform(0, 24, _ROWS)
    minutes = rng.normal(*true_mean_and_deviation(hour))
    return pl.DataFrame({tr("hour of the day"): hour, tr("minutes"): minutes})
