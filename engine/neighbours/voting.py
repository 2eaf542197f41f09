"""From a row's neighbours to its prediction: a weighted vote, or a weighted mean."""

from typing import NamedTuple

import numpy as np

from engine.core.kernels import kernel
from engine.neighbours.inputs import Rows
from engine.neighbours.parameters import ModelParameters
from engine.tables.modelling.target import Floats

_TIE = 1 + 1e-12


class Verdicts(NamedTuple):
    answers: Floats  # NaN where there is no neighbour
    shares: Floats  # of the vote that the winning class took


def weights_of(distances: Floats, parameters: ModelParameters, relative: bool = True) -> Floats:
    """For k neighbours a row, or one row for all. `relative` to the nearest, none underflows."""
    k, kind = distances.shape[1], parameters.weights
    ranks = np.arange(1.0, k + 1)[None]
    if kind in ("equal", "rank", "rank_power"):
        by_rank = {"equal": ranks**0, "rank": (k + 1 - ranks) / k}
        return np.asarray(by_rank.get(kind, parameters.alpha**ranks))
    if kind == "inverse":
        return 1 / (distances + parameters.beta)
    with np.errstate(invalid="ignore"):  # where there is no neighbour at all
        beyond = distances - distances[:, :1] if relative else distances
        return np.exp(beyond * (-1 if kind == "exp" else np.log(parameters.alpha)))


@kernel
def _means(ids: Rows, weights: Floats, answers: Floats, verdicts: Floats) -> None:
    for row in range(len(ids)):
        own, total, weight = weights[min(row, len(weights) - 1)], 0.0, 0.0
        for rank in range(len(own)):
            if ids[row, rank] >= 0:
                total += own[rank] * answers[ids[row, rank]]
                weight += own[rank]
        verdicts[row] = total / weight


@kernel
def _votes(ids: Rows, weights: Floats, labels: Rows, tally: Floats, verdicts: Verdicts) -> None:
    """Of classes that tie, the one with the nearest neighbour wins."""
    met = np.empty(ids.shape[1], np.int64)
    for row in range(len(ids)):
        own, total, runs = weights[min(row, len(weights) - 1)], 0.0, 0
        label, held = labels[0], 0.0
        for rank in range(len(own)):
            if ids[row, rank] < 0:
                break
            # Neighbours mostly agree, and adding to `held` need not wait for memory.
            voted = labels[np.uint64(ids[row, rank])]
            if voted != label or not runs:
                tally[label] = held
                label, held, met[runs], runs = voted, tally[voted], voted, runs + 1
            held, total = held + own[rank], total + own[rank]
        tally[label], winner, most = held, np.nan, 0.0
        for run in range(runs):
            if tally[met[run]] > most * _TIE:
                winner, most = met[run], tally[met[run]]
            tally[met[run]] = 0
        verdicts.answers[row], verdicts.shares[row] = winner, most / total


def decide(ids: Rows, weights: Floats, answers: Floats, classes: int | None) -> Verdicts:
    """As many neighbours count as there are weights."""
    verdicts = Verdicts(np.empty(len(ids)), np.zeros(len(ids)))
    ids, weights = np.ascontiguousarray(ids, np.int64), np.ascontiguousarray(weights)
    if classes is None:
        _means(ids, weights, answers, verdicts.answers)
    else:
        _votes(ids, weights, answers.astype(np.int64), np.zeros(classes), verdicts)
    return verdicts
