"""All that the lab computes, handed over as it grows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.labs.embed.log import Log
from engine.labs.embed.recall import recall, top_items
from engine.labs.embed.settings import METHODS, EmbedSettings
from engine.labs.embed.vectors import (
    Floats,
    Places,
    als_step,
    decay_weights,
    marked,
    pooled,
    sample_negatives,
)

POPULAR, SEEDS = "popular", 5
_USERS_AT_ONCE = 250


@dataclass(frozen=True, eq=False)
class Outcome:
    """Of one method. All but `runs` is of the first seed."""

    users: Floats  # their vectors
    recommended: Places  # (users, places); -1 where there are no items left
    recalls: Floats  # of each user
    runs: Floats  # the mean recall under each seed


@dataclass(frozen=True, eq=False)
class Study:
    log: Log
    vectors: Floats
    titles: Sequence[str]
    settings: EmbedSettings
    negatives: tuple[Places, Places] = (np.zeros(0, np.intp), np.zeros(0, np.intp))
    outcomes: Mapping[str, Outcome] = field(default_factory=dict)

    def user_table(self) -> pl.DataFrame:
        users = self.outcomes[self.settings.method].users
        columns = {f"v{place + 1}": column for place, column in enumerate(users.T)}
        return pl.DataFrame({"user": self.log.user_names, **columns})

    def item_table(self) -> pl.DataFrame:
        columns = {f"v{place + 1}": column for place, column in enumerate(self.vectors.T)}
        return pl.DataFrame({"item": self.log.item_names, **columns})

    def recommendation_table(self) -> pl.DataFrame:
        log, outcome = self.log, self.outcomes[self.settings.method]
        users, ranks = np.nonzero(outcome.recommended >= 0)
        items = outcome.recommended[users, ranks]
        later = marked(log.users[log.later], log.items[log.later], log.shape)
        columns = {
            "user": pl.Series(log.user_names).gather(users),
            "rank": ranks + 1,
            "item": pl.Series(log.item_names).gather(items),
            "score": np.einsum("ij,ij->i", outcome.users[users], self.vectors[items]),
            "chosen_later": later[users, items],
        }
        return pl.DataFrame(columns)

    def recall_table(self) -> pl.DataFrame:
        runs = {name: outcome.runs for name, outcome in self.outcomes.items()}
        return pl.DataFrame({"seed": self.settings.seed + np.arange(SEEDS), **runs})


def carry_out(study: Study, progress: Progress) -> Iterator[Study]:
    log, vectors, settings = study.log, study.vectors, study.settings
    users, items, count = log.users[~log.later], log.items[~log.later], log.shape[0]
    seen = marked(users, items, log.shape)
    later = marked(log.users[log.later], log.items[log.later], log.shape)
    randoms = [np.random.default_rng(settings.seed + run) for run in range(SEEDS)]
    # Each seed draws the users anew, as well as the negatives: pooling has no chance of its own.
    scored = np.unique(log.users[log.later])
    draws = [random.choice(scored, len(scored)) for random in randoms]

    def judged(own: Floats, others: Floats = vectors) -> Outcome:
        pieces = []
        for start in range(0, count, _USERS_AT_ONCE):
            progress.check()
            some = slice(start, start + _USERS_AT_ONCE)
            pieces.append(top_items(own[some] @ others.T, seen[some], settings.top))
        recalls = recall(recommended := np.vstack(pieces), later)
        return Outcome(own, recommended, recalls, recalls[draws].mean(axis=1))

    progress.begin(msg("Making user vectors"))
    tries, total = [], SEEDS + len(METHODS)
    for run, random in enumerate(randoms):
        progress.advance(run, total)
        who, what = sample_negatives(users, seen, settings.negatives, random)
        labels = np.append(np.ones(len(users)), np.zeros(len(who)))
        pairs = np.append(users, who), np.append(items, what)
        tries.append(judged(als_step(vectors, *pairs, labels, count, settings.penalty, progress)))
        if run == 0:
            yield (study := replace(study, negatives=(who, what)))
    runs = np.array([each.runs[run] for run, each in enumerate(tries)])
    outcomes = {"als": replace(tries[0], runs=runs)}
    for name in list(METHODS)[1:]:
        yield replace(study, outcomes=dict(outcomes))
        progress.advance(SEEDS + len(outcomes), total)
        rows = vectors[items]
        if name == "decayed":
            rows *= decay_weights(users, log.times[~log.later], settings.half_life)[:, None]
        outcomes[name] = judged(pooled(rows, users, count, "sum" if name == "decayed" else name))
    outcomes[POPULAR] = judged(np.ones((count, 1)), 1.0 * seen.sum(axis=0)[:, None])
    yield replace(study, outcomes=outcomes)
