"""Generated orders, some of them fraud; and a simulated trial of a coupon against churn."""

import numpy as np

from engine.core.messages import msg, tr
from engine.labs.spelling import once_a_language
from engine.labs.yes_no import Table
from engine.tables.modelling.target import Floats

_ORDERS, _CUSTOMERS = 6000, 6000


def sigmoid(values: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-values)))


@once_a_language
def orders() -> Table:
    """The first column is the one that may be late, and the last is the outcome."""
    random = np.random.default_rng(9)
    bank, amount, age, distance = random.normal(size=(4, _ORDERS))
    chance = sigmoid(-3.1 + 2 * bank + 0.4 * amount - 0.35 * age + 0.25 * distance)
    columns = {
        tr("bank check"): (50 + 12 * bank).round(),
        tr("amount"): (120 + 30 * amount).round(),
        tr("account age"): np.clip(36 + 10 * age, 0, None).round(),
        tr("delivery distance"): np.clip(200 + 55 * distance, 0, None).round(),
        tr("fraud"): (random.random(_ORDERS) < chance).astype(float),
    }
    about = msg("Generated orders, some of them fraud. The bank’s check may come after shipping.")
    return Table(columns, {tr("fraud"): [tr("no"), tr("yes")]}, np.arange(1, _ORDERS + 1), (about,))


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
        tr("days idle"): (90 * idle).round(),
        tr("% bought on sale"): (100 * bargains).round(),
        "coupon": coupon.astype(float),
        "left": (random.random(_CUSTOMERS) < risk - coupon * effects).astype(float),
    }
    about = msg("Simulated customers. The long idle have gone for good; bargain hunters waver.")
    labels = {"coupon": ["no", "yes"], "left": ["no", "yes"]}
    return Table(columns, labels, np.arange(1, _CUSTOMERS + 1), (about,)), effects
