"""Train a model on some labels, and race it on held-out rows against doing without one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.core.progress import Progress
from engine.labs.numbers import split
from engine.labs.yes_no import HELD_OUT, SEEDS, Flags, Places, Table, encoded
from engine.tables.modelling.target import Floats

_TREES, _TREES_BETWEEN_CHECKS = 24, 2

Learner = Callable[[Floats, Flags, Floats], Flags]  # training rows, their labels, new rows


@dataclass(frozen=True, eq=False)
class Trial:
    sizes: Sequence[int]  # of the training sets
    model: Floats  # its agreement with the held-out labels: (seeds, sizes)
    stand_in: Floats  # the same for the best way without a model: (seeds,)
    held_out: Places  # this and the rest are of the first seed
    answers: Flags  # the model's: (sizes, held-out rows)
    stand_in_place: int

    @property
    def gains(self) -> Floats:
        return self.model[:, -1] - self.stand_in


def agreement(answers: Flags, labels: Flags) -> float:
    return float((answers == labels).mean())


def learner(kind: str, depth: int, seed: int, progress: Progress) -> Learner:
    def learn(inputs: Floats, labels: Flags, new: Floats) -> Flags:
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.linear_model import LogisticRegression
        from sklearn.tree import DecisionTreeClassifier

        model: Any
        if labels.all() or not labels.any():
            return np.full(len(new), labels[0])
        if kind == "forest":
            model = RandomForestClassifier(max_depth=depth, random_state=seed, warm_start=True)
            for trees in range(_TREES_BETWEEN_CHECKS, _TREES + 1, _TREES_BETWEEN_CHECKS):
                progress.check()
                model.set_params(n_estimators=trees).fit(inputs, labels)
        elif kind == "linear":
            model = LogisticRegression(max_iter=300).fit(inputs, labels)
        else:
            model = DecisionTreeClassifier(max_depth=depth, random_state=seed).fit(inputs, labels)
        return np.asarray(model.predict(new), bool)

    return learn


def run_trial(
    table: Table,
    names: Sequence[str],
    labels: Floats,
    stand_ins: Sequence[Flags],
    learn: Learner,
    most_rows: int,
    seed: int,
    progress: Progress,
) -> Trial:
    """The model sees the columns in `names`. Rows whose label is NaN take no part."""
    known, yes = np.flatnonzero(~np.isnan(labels)), labels == 1
    most = min(most_rows, len(known) - len(known) // HELD_OUT)
    sizes = sorted({min(max(most // part, 4), most) for part in (25, 5, 1)})
    model, without, firsts = np.empty((SEEDS, len(sizes))), np.empty(SEEDS), []
    for run in range(SEEDS):
        training, held_out = split(known, seed + run, HELD_OUT)
        training, answers = training[:most], []
        inputs, _ = encoded(table, names, training)
        for place, size in enumerate(sizes):
            progress.advance(run * len(sizes) + place, SEEDS * len(sizes))
            answers.append(learn(inputs[training[:size]], yes[training[:size]], inputs[held_out]))
            model[run, place] = agreement(answers[-1], yes[held_out])
        best = int(np.argmax([agreement(each[training], yes[training]) for each in stand_ins]))
        without[run] = agreement(stand_ins[best][held_out], yes[held_out])
        firsts.append((held_out, np.array(answers), best))
    return Trial(sizes, model, without, *firsts[0])
