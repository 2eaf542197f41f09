"""Whatever the held-out rows hold, a model says the same of its training rows."""

import numpy as np
import polars as pl
import pytest

from engine.labs.catalogue import LABS
from engine.labs.ranks.contest import prepared
from tests.engine.labs.walking import lesson_of

ROWS = 90
RANDOM = np.random.default_rng(0)
SIZE = np.where(np.arange(ROWS) % 7, RANDOM.normal(size=ROWS), np.nan)
TABLE = pl.DataFrame(
    {
        "size": SIZE,
        "weight": RANDOM.normal(size=ROWS),
        "kind": RANDOM.choice(list("abcd"), ROWS),
        "outcome": np.where(np.nan_to_num(SIZE) + RANDOM.normal(size=ROWS) > 0, "yes", "no"),
    }
).fill_nan(None)


def few(lesson):
    split = lesson.problem.splits[0]
    codes = lesson.epochs[-1].codes
    return split.held_out, lesson.contest.scores(codes, split)[split.training]


def ranks(lesson):
    _, _, held = prepared(lesson.task, 0, 0)
    return held, lesson.epochs[-1].weights


def worth(lesson):
    run, scenario = lesson.ledger.runs[0], lesson.ledger.scenarios["planned"]
    return run.held_out, np.append(run.on_time[run.training], scenario.thresholds[0])


def variance(lesson):
    training, held = lesson.problem.splits[0]
    return held, lesson.estimate.mean[training]


CASES = {
    few: ({"target": "outcome"}, {"part": "codes", "epochs": 2, "repeats": 2}),
    ranks: ({"target": "kind"}, {"part": "training", "epochs": 2}),
    worth: ({}, {}),
    variance: ({"target": "weight", "inputs": ("size",)}, {"part": "two", "repeats": 2}),
}


@pytest.mark.parametrize("learned", CASES, ids=lambda each: each.__name__)
def test_held_out_rows_shape_no_scale_gap_or_weight(learned):
    (lab,), (choices, settings) = (e for e in LABS if e.name == learned.__name__), CASES[learned]

    def run(table):
        files = {"table": ("own.csv", table.write_csv())}
        return learned(lesson_of(lab, files, choices, **settings))

    held, before = run(TABLE)
    shift = pl.Series(3.0 * np.isin(np.arange(ROWS), held))
    same, after = run(TABLE.with_columns(pl.col("size", "weight") + shift))
    assert np.array_equal(held, same) and np.allclose(before, after)
