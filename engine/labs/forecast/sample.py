"""Made-up daily sales of three shops: a weekly rhythm, moods that fade, and planned offers."""

from datetime import date, timedelta
from functools import cache

import numpy as np
import polars as pl

_DAYS, _PLANNED = 210, 28
_WEEK = np.array([-0.16, -0.2, -0.12, -0.02, 0.16, 0.34, 0.0])


@cache
def shop_sales() -> pl.DataFrame:
    """The last rows have no sales yet, only the offers that are planned."""
    random, days, shops = np.random.default_rng(4), np.arange(_DAYS + _PLANNED), []
    dates = [date(2024, 1, 1) + timedelta(int(day)) for day in days]
    for name, level in (("Harbour", 200), ("Market", 260), ("Station", 150)):
        offer = random.random(len(days)) < 0.14
        mood = np.convolve(random.normal(0, 0.035, len(days)), 0.88 ** np.arange(40))[: len(days)]
        noise = random.normal(0, 0.015, len(days))
        sales = np.round(level * (1 + _WEEK[days % 7] + 0.35 * offer + mood + noise))
        sales[_DAYS:] = np.nan
        columns = {"Date": dates, "Shop": name, "Sales": sales, "Offer": offer.astype(int)}
        shops.append(pl.DataFrame(columns))
    return pl.concat(shops)
