"""The same linear model, trained on several losses and seeds, and judged on held-out rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.labs.numbers import scaled, split
from engine.labs.ranks.inputs import Task
from engine.labs.ranks.losses import Floats, Whole, only, true_ranks
from engine.labs.ranks.settings import RankSettings
from engine.labs.ranks.training import train

SEEDS = 3


@dataclass(frozen=True, eq=False)
class Entrant:
    name: Message
    colour: str
    alpha: Floats


@dataclass(frozen=True, eq=False)
class Epoch:
    ranks: Whole  # of the held-out rows' true classes: (entrants, seeds, rows)
    weights: Floats  # of the last entrant, on the first seed


def entrants_for(alpha: Floats, top: int) -> list[Entrant]:
    """One for each of the three measures, and last the user's own."""
    classes = len(alpha) + 1
    return [
        Entrant(msg("only α₁"), "rejected", only(1, classes)),
        Entrant(msg("only α{m}", m=subscript(top)), "gap", only(top, classes)),
        Entrant(msg("all equal"), "accepted", np.ones(classes - 1)),
        Entrant(msg("your α"), "candidate", alpha),
    ]


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def prepared(task: Task, seed: int, run: int) -> tuple[Floats, Whole, Whole]:
    """The inputs, with a column of ones; the training rows; and those held out."""
    training, held = split(np.arange(len(task.labels)), (seed, run))
    values = scaled(task.values, task.values[training])
    return np.column_stack([values, np.ones(len(values))]), training, held


def contest(
    task: Task, entrants: Sequence[Entrant], settings: RankSettings, seeds: int, progress: Progress
) -> Iterator[Epoch]:
    """Before training, and after each epoch. All go in step, so that there is something to show."""
    runs = []
    for run in range(seeds):
        inputs, training, held = prepared(task, settings.seed, run)
        known, answers = inputs[training], task.labels[training]
        seed = settings.seed, run, 1
        models = [
            train(known, answers, each.alpha, settings.surrogate, settings.rate, seed, progress)
            for each in entrants
        ]
        runs.append((models, inputs[held], task.labels[held]))
    for epoch in range(settings.epochs + 1):
        progress.advance(epoch, settings.epochs + 1)
        ranks = np.empty((len(entrants), seeds, len(held)), np.intp)
        # Backwards, so that the weights left at the end are the first seed's.
        for run, (models, rows, labels) in reversed(list(enumerate(runs))):
            for place, model in enumerate(models):
                weights = next(model)
                ranks[place, run] = true_ranks(rows @ weights, labels)
        yield Epoch(ranks, weights)
