"""The scree plot, and the arrows and colours of the biplot."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from engine.core.layers import Bars, Dots, Layer, Line, Tags
from engine.core.messages import Message, msg
from engine.labs.panels import Chart
from engine.labs.svd.algebra import Floats

COLOURS = "candidate", "rejected", "accepted", "gap", "muted"
_MOST_ARROWS = 6


def arrows(points: Floats, loadings: Floats, columns: Sequence[str]) -> tuple[list[Layer], Floats]:
    """For the columns that weigh most in this plane; and the points that the view must hold."""
    lengths = np.hypot(*loadings.T)
    longest = np.argsort(-lengths, kind="stable")[:_MOST_ARROWS]
    tips = loadings[longest] / lengths.max() * np.quantile(np.hypot(*points.T), 0.9)
    bounds = np.vstack([points, 1.15 * tips])
    shafts = np.stack([0 * tips, tips, np.nan * tips], axis=1).reshape(-1, 2)
    layers: list[Layer] = [Line(shafts, "text"), Dots(tips, "text", 7, symbol="d")]
    for side in (-1, 1):
        own = [at for at in np.argsort(-tips[:, 1]) if (tips[at, 0] >= 0) == (side > 0)]
        places = tips[own]
        for at in range(1, len(own)):  # names of columns that point alike must not overlap
            places[at, 1] = min(places[at, 1], places[at - 1, 1] - 0.11 * np.ptp(bounds[:, 1]))
        names = [columns[longest[at]][:20] for at in own]
        layers.append(Tags(places, names, side=(side, 0), plate="panel"))
    return layers, bounds


def scree(shares: Floats, lit: int) -> Chart:
    shares = 100 * shares
    edges, places = (
        np.arange(0.5, len(shares) + 1, dtype=np.float64),
        np.arange(1.0, len(shares) + 1),
    )
    running = np.column_stack([places, shares.cumsum()])
    layers: list[Layer] = [
        Bars(edges, shares, "faint"),
        Bars(edges[: lit + 1], shares[:lit], "candidate"),
        Line(running, "text"),
        Dots(running, "text", 5),
    ]
    return Chart(
        msg("Share of the variance (scree plot)"),
        layers,
        (0.4, len(shares) + 0.6, 0, 106),
        msg("Component"),
        "%",
        (("candidate", msg("each")), ("text", msg("running total"))),
        counts_across=True,
        steps_at=[np.nan, *places],
    )


def groups_of(labels: pl.Series | None, rows: int) -> list[tuple[str, Message, np.ndarray]]:
    """A colour, a name, and which rows belong."""
    if labels is None:
        return [("candidate", msg("all rows"), np.ones(rows, bool))]
    words = labels.cast(pl.String)
    groups = [
        (colour, msg("{name}", name=name[:16]), (words == name).fill_null(False).to_numpy())
        for colour, name in zip(COLOURS, words.drop_nulls().unique().sort(), strict=False)
    ]
    return groups + [("faint", msg("gap"), words.is_null().to_numpy())] * words.has_nulls()
