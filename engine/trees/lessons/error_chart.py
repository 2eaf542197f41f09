"""The error curves of a pruning path, as lines to draw. The bottom axis is a logarithm."""

from dataclasses import dataclass

import numpy as np

from engine.trees.lessons.weakest_link import WeakestLinks
from engine.trees.tree import Floats

_POINTS_A_LINE = 160


@dataclass(frozen=True, eq=False)
class ErrorChart:
    points: Floats  # one a step, on the held-out curve
    training: Floats
    held_out: Floats
    spread: Floats  # each fold's curve, or one standard error either way; NaN parts them
    baseline: Floats
    extent: tuple[float, float, float, float]


def error_chart(links: WeakestLinks, by_alpha: bool) -> ErrorChart:
    path, curves, shown = links.path, links.curves, links.grown.as_shown
    positive = path.alphas[path.alphas > 0]
    least = positive.min() / 3 if len(positive) else 1e-3  # where α = 0 is drawn
    x = np.log10(path.alphas.clip(min=least) if by_alpha else np.asarray(path.leaves, float))
    places = np.floor((x - x.min()) / (np.ptp(x) or 1) * _POINTS_A_LINE)
    drawn = np.union1d(np.flatnonzero(np.diff(places, append=np.inf)), [0, curves.chosen])

    def line(errors: Floats) -> Floats:
        return np.column_stack([x[drawn], shown(errors[drawn])])

    others = (
        curves.folds
        if curves.folds is not None
        else curves.held_out + np.outer([-1, 1], curves.standard_error)
    )
    spread = np.vstack([part for each in others for part in (line(each), [[np.nan] * 2])])
    margin = 0.04 * np.ptp(x) or 0.3
    left, right = x.min() - margin, x.max() + margin
    top = 1.1 * float(shown(np.nanmax([*curves.training, *curves.held_out, curves.baseline]))) or 1
    return ErrorChart(
        np.column_stack(
            [x, shown(np.where(np.isnan(curves.held_out), curves.training, curves.held_out))]
        ),
        line(curves.training),
        line(curves.held_out),
        spread,
        np.column_stack([(left, right), shown([curves.baseline] * 2)]),
        (left, right, -0.03 * top, top),
    )
