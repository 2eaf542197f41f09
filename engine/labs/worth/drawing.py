"""Sums of money in words, and the charts that the parts and the exported page share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from engine.core.layers import Band, Bars, Dots, Layer, Line, Tags
from engine.core.messages import Message, msg
from engine.labs.panels import Chart, Ranking, Row
from engine.labs.spelling import figure, give_or_take
from engine.labs.spread import mean_and_spread
from engine.labs.worth.ledger import THRESHOLDS, Ledger, Scenario
from engine.labs.yes_no import Flags
from engine.tables.modelling.target import Floats

Curve = tuple[Message, str, Floats]  # a name, a colour, and a row of profits for each seed


def money(runs: ArrayLike) -> str:
    return figure(float(np.mean(np.asarray(runs, float))), "z,.0f")


def money_with_spread(runs: ArrayLike) -> str:
    return give_or_take(*map(money, mean_and_spread(runs)))


def curve_layers(across: Floats, curves: Sequence[Curve]) -> list[Layer]:
    """Each mean, in a band of its spread over the seeds."""
    layers: list[Layer] = [Line(np.array([[across[0], 0], [across[-1], 0]]), "faint", 1)]
    for _, colour, runs in curves:
        mean, spread = runs.mean(axis=0), runs.std(axis=0, ddof=1)
        band = Band(across, mean - spread, mean + spread, colour, 0.16)
        layers += [band, Line(np.column_stack([across, mean]), colour, 2.5)]
    return layers


def heights(curves: Sequence[Floats], *marks: float) -> tuple[float, float]:
    """From the top down to the marks at least, but not after a curve that plunges."""
    top = max(0, *marks, *((each.mean(0) + each.std(0, ddof=1)).max() for each in curves))
    lowest = min(0, *(each.mean(axis=0).min() for each in curves))
    bottom = min(max(lowest, -1.5 * top) if top else lowest, 2 * min(0, *marks))
    pad = 0.08 * (top - bottom) or 1
    return bottom - pad, top + pad


def threshold_of(scenario: Scenario) -> float:
    """The middle one of the seeds'. One that is never reached is drawn at the end."""
    return float(min(np.median(scenario.thresholds), 1))


def profit_chart(
    ledger: Ledger, count: int, at: float | None = None, steps_at: Sequence[float] = ()
) -> Chart:
    """Of the first `count` scenarios. `at` is a threshold on trial, before any is chosen."""
    every, prices = list(ledger.scenarios.values()), ledger.prices
    curves = [(each.name, each.colour, each.curves) for each in every[:count]]
    layers, plain = curve_layers(THRESHOLDS, curves), float(ledger.without_model.mean())
    bottom, top = heights(
        [each.curves for each in every], plain, *(each.profits.mean() for each in every)
    )
    layers.append(Line(np.array([[0, plain], [1, plain]]), "muted", 1.5, dashed=True))
    if (even := prices.cost / prices.gain) <= 1:
        layers.append(Line(np.array([[even, bottom], [even, top]]), "faint", 1, dashed=True))
        layers.append(
            Tags(
                np.array([[even, bottom + 0.07 * (top - bottom)]]),
                [msg("c / g = {p:.2f}", p=even)],
                "muted",
                (1, 0),
            )
        )
    if at is None:
        for each in every[:count]:
            layers.append(
                Dots(np.array([[threshold_of(each), each.profits.mean()]]), each.colour, 12)
            )
    else:
        height = max(every[0].curves[:, round(100 * at)].mean(), bottom)
        layers.append(Dots(np.array([[at, height]]), "chosen", 14))
    return Chart(
        msg("Held-out profit at each threshold"),
        layers,
        (-0.02, 1.02, bottom, top),
        msg("Alert from this score up (threshold)"),
        msg("Profit per 1,000"),
        [*((colour, name) for name, colour, _ in curves), ("muted", msg("no model"))],
        steps_at=steps_at,
    )


def scores_chart(
    scores: Floats, outcomes: Flags, threshold: float, steps_at: Sequence[float]
) -> Chart:
    """Each outcome's own share of the scores, so that a rare yes shows."""
    edges, layers, top = np.linspace(0, 1, 21), list[Layer](), 1.0
    for own, colour, opacity in ((~outcomes, "faint", 0.9), (outcomes, "accepted", 0.65)):
        shares = 100 * np.histogram(scores[own], edges)[0] / max(own.sum(), 1)
        layers.append(Bars(edges, shares, colour, opacity=opacity))
        top = max(top, 1.06 * shares.max())
    layers.append(Line(np.array([[threshold, 0], [threshold, top]]), "chosen"))
    legend = [("accepted", msg("yes")), ("faint", msg("no")), ("chosen", msg("threshold"))]
    title, extent = msg("Held-out scores"), (-0.02, 1.02, 0, top)
    return Chart(title, layers, extent, msg("Score"), msg("% of each"), legend, steps_at=steps_at)


def profit_list(ledger: Ledger, count: int, picked: int | None) -> Ranking:
    rows = [
        Row(each.name, money_with_spread(each.profits), each.colour)
        if place < count
        else Row(each.name, "…", each.colour, is_muted=True)
        for place, each in enumerate(ledger.scenarios.values())
    ]
    rows.append(Row(msg("Act on all"), money_with_spread(ledger.everyone), "faint"))
    marked = picked if picked is not None and 0 <= picked < len(rows) else None
    return Ranking(msg("Profit per 1,000 cases"), rows, marked, range(len(rows)))
