"""Made-up daily sales of three shops: a weekly rhythm, moods that fade, and planned offers."""

from datetime import date, timedelta

import numpy as np
import polars as pl

from engine.core.messages import tr
from engine.labs.spelling import once_a_language

_DAYS, _PLANNED = 210, 28
_WEEK = np.array([-0.16, -0.2, -0.12, -0.02, 0.16, 0.34, 0.0])


@once_a_language
def shop_sales() -> pl.DataFrame:
    """The last rows have no sales yet, only the offers that are planned."""
    random, days, shops = np.random.default_rng(4), np.arange(_DAYS + _PLANNED), []
    dates = [date(2024, 1, 1) + timedelta(int(day)) for day in days]
    for name, level in ((tr("Harbour"), 200), (tr("Market"), 260), (tr("Station"), 150)):
        offer = random.random(len(days)) < 0.14
        mood = np.convolve(random.normal(0, 0.035, len(days)), 0.88 ** np.arange(40))[: len(days)]
        noise = random.normal(0, 0.015, len(days))
        sales = np.round(level * (1 + _WEEK[days % 7] + 0.35 * offer + mood + noise))
        sales[_DAYS:] = np.nan
        columns = {tr("Date"): dates, tr("Shop"): name, tr("Sales"): sales}
        shops.append(pl.DataFrame({**columns, tr("Offer"): offer.astype(int)}))
    return pl.concat(shops)
