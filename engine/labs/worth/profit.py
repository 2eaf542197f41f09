"""What acting on scores earns. Profits are for each thousand cases scored."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.labs.yes_no import Flags
from engine.tables.modelling.target import Floats

CASES = 1000
NEVER = np.inf  # the threshold that raises no alert


@dataclass(frozen=True)
class Prices:
    gain: float  # from acting on a true alert
    cost: float  # of acting on any alert
    upkeep: float = 0  # of the model, for a thousand cases, whether or not anyone listens


def expected_gain(p: float, gain: float, cost: float) -> float:
    """Of one alert that is right with chance p. It is positive above p = cost / gain."""
    return p * gain - cost


def alerts_and_hits(
    scores: Floats, outcomes: Flags, thresholds: ArrayLike
) -> tuple[Floats, Floats]:
    """How many of a thousand cases score at least each threshold, and how many of those are yes."""

    def at_least(own: Floats) -> Floats:
        below = np.searchsorted(np.sort(own), np.asarray(thresholds, float))
        return np.asarray((len(own) - below) * CASES / len(scores))

    return at_least(scores), at_least(scores[outcomes])


def profit_at(
    scores: Floats, outcomes: Flags, thresholds: ArrayLike, prices: Prices, heeded: float = 1
) -> Floats:
    """An alert that is ignored neither gains nor costs, but the upkeep is still due."""
    alerts, hits = alerts_and_hits(scores, outcomes, thresholds)
    return heeded * (hits * prices.gain - alerts * prices.cost) - prices.upkeep


def best_threshold(scores: Floats, outcomes: Flags, prices: Prices) -> float:
    """Of equally good ones, the highest."""
    thresholds = np.append(NEVER, np.unique(scores)[::-1])
    return float(thresholds[profit_at(scores, outcomes, thresholds, prices).round(9).argmax()])


def profit_of_everyone(outcomes: Flags, prices: Prices) -> float:
    """Acting on every case needs no model, and so no upkeep."""
    return CASES * expected_gain(float(outcomes.mean()), prices.gain, prices.cost)


def trial_effects(left: Flags, got_coupon: Flags) -> Floats:
    """A number for each customer of a randomised trial. Its mean over any group chosen without
    looking at the outcome estimates the share of that group whom the coupon keeps."""
    share, centred = got_coupon.mean(), left - left.mean()
    return np.asarray(np.where(got_coupon, -centred / share, centred / (1 - share)))


def coupon_profit(order_by: Floats, effects: Floats, shares: Floats, prices: Prices) -> Floats:
    """Of coupons for each share of the customers, the highest in `order_by` first."""
    gains = effects[np.argsort(-order_by, kind="stable")] * prices.gain - prices.cost
    totals = np.append(0, gains.cumsum()) * CASES / len(gains)
    return np.asarray(totals[np.round(shares * len(gains)).astype(int)])
