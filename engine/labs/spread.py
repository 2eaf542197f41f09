"""A claim with its spread over seeds."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from engine.core.layers import Bars, Layer, Line
from engine.labs.panels import SERIES, Chart
from engine.labs.spelling import figure, give_or_take


def mean_and_spread(runs: ArrayLike) -> tuple[float, float]:
    """The spread is the standard deviation."""
    values = np.asarray(runs, float)
    return float(values.mean()), float(values.std(ddof=1)) if values.size > 1 else 0.0


def with_spread(runs: ArrayLike, is_share: bool = False) -> str:
    mean, spread = mean_and_spread(runs)
    if is_share:
        return give_or_take(figure(mean, ".1%"), figure(100 * spread, ".1f"))
    return give_or_take(figure(mean), figure(float(f"{spread:.2g}")))


def to_places(runs: ArrayLike, places: int = 2) -> str:
    """The mean and the spread, both to so many decimal places."""
    return give_or_take(*(figure(each, f".{places}f") for each in mean_and_spread(runs)))


def verdict(gains: ArrayLike) -> int:
    """1 if the mean gain exceeds its spread, −1 if the loss does, and otherwise 0."""
    mean, spread = mean_and_spread(gains)
    return int(np.sign(mean)) if abs(mean) > spread + 1e-12 else 0


def comparison(
    title: object, up: object, runs: Mapping[str, ArrayLike], colours: Sequence[str] = SERIES
) -> Chart:
    """A bar for each name, with a whisker for its spread."""
    layers: list[Layer] = []
    ends = [0.0]
    for place, own in enumerate(runs.values()):
        mean, spread = mean_and_spread(own)
        edges, colour = np.array([place - 0.4, place + 0.4]), colours[place % len(colours)]
        layers.append(Bars(edges, np.array([max(mean, 0)]), colour, min(mean, 0), 0.85))
        layers.append(Line(np.array([[place, mean - spread], [place, mean + spread]]), "text"))
        ends += [mean - spread, mean + spread]
    extent = -0.6, len(runs) - 0.4, 1.08 * min(ends), 1.08 * max(ends) or 1
    return Chart(title, layers, extent, up=up, names=(list(runs), ()))
