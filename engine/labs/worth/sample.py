"""Generated orders, some of them fraud; and a simulated trial of a coupon against churn."""

from functools import cache

import numpy as np

from engine.core.messages import msg
from engine.labs.yes_no import Table
from engine.tables.modelling.target import Floats

OUTCOME, LATE = "fraud", ("bank check",)
_ORDERS, _CUSTOMERS = 6000, 6000


def sigmoid(values: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-values)))


@cache
def orders() -> Table:
    random = np.random.default_rng(9)
    bank, amount, age, distance = random.normal(size=(4, _ORDERS))
    chance = sigmoid(-3.1 + 2 * bank + 0.4 * amount - 0.35 * age + 0.25 * distance)
    columns = {
        "bank check": (50 + 12 * bank).round(),
        "amount": (120 + 30 * amount).round(),
        "account age": np.clip(36 + 10 * age, 0, None).round(),
        "distance": np.clip(200 + 55 * distance, 0, None).round(),
        "fraud": (random.random(_ORDERS) < chance).astype(float),
    }
    about = msg("Generated orders, some of them fraud. The bank’s check may come after shipping.")
    return Table(columns, {"fraud": ["no", "yes"]}, np.arange(1, _ORDERS + 1), (about,))


def customers(overlap: float) -> tuple[Table, Floats]:
    """The trial, and how much the coupon truly lowers each one's chance of leaving.

    At an `overlap` of 0 it keeps only bargain hunters who are still about; at 1, anyone at risk.
    """
    random = np.random.default_rng(10)
    idle, bargains = random.uniform(0, 1, (2, _CUSTOMERS))
    risk = sigmoid(-3.2 + 5.5 * idle + 1.4 * bargains)
    hunter = sigmoid(9 * (bargains - 0.5)) * sigmoid(14 * (0.68 - idle))
    effects = risk * ((1 - overlap) * 0.95 * hunter + overlap * 0.45)
    coupon = random.random(_CUSTOMERS) < 0.5
    columns = {
        "days idle": (90 * idle).round(),
        "% bought on sale": (100 * bargains).round(),
        "coupon": coupon.astype(float),
        "left": (random.random(_CUSTOMERS) < risk - coupon * effects).astype(float),
    }
    about = msg("Simulated customers. The long idle have gone for good; bargain hunters waver.")
    labels = {"coupon": ["no", "yes"], "left": ["no", "yes"]}
    return Table(columns, labels, np.arange(1, _CUSTOMERS + 1), (about,)), effects
