"""The ALS step against a loop of scikit-learn ridge fits, one thread each."""

from functools import partial

import numpy as np
from sklearn import config_context
from sklearn.linear_model import Ridge
from threadpoolctl import threadpool_limits

from benchmarks.timing import processor_seconds
from engine.labs.embed.vectors import als_step, marked, sample_negatives

USERS, ITEMS, NEGATIVES, PENALTY, REPEATS = 2000, 4000, 4, 1.0, 3


def ridge_loop(vectors, users, items, labels, count, penalty):
    """With the rows grouped by one sort, and scikit-learn's optional checks turned off."""
    groups = np.split(np.argsort(users, kind="stable"), np.cumsum(np.bincount(users))[:-1])
    model, answers = Ridge(penalty, fit_intercept=False, copy_X=False), []
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for rows in groups[:count]:
            answers.append(model.fit(vectors[items[rows]], labels[rows]).coef_)
    return np.array(answers)


def made_up(size: int, count: int = USERS) -> tuple:
    """A few users choose far more than most, as in real logs."""
    random = np.random.default_rng(0)
    users = np.repeat(
        np.arange(count), np.clip(random.lognormal(3, 0.8, count), 2, 300).astype(int)
    )
    users, items = random.permutation(users), random.integers(ITEMS, size=len(users))
    who, what = sample_negatives(users, marked(users, items, (count, ITEMS)), NEGATIVES, random)
    labels = np.append(np.ones(len(users)), np.zeros(len(who)))
    vectors = random.normal(size=(ITEMS, size)) / size**0.5
    return vectors, np.append(users, who), np.append(items, what), labels, count, PENALTY


def main() -> None:
    print(f"{USERS:,} users, {ITEMS:,} items; one thread, processor time, best of {REPEATS}")
    print(f"{'':28}{'ours':>11}{'the loop':>11}{'ratio':>8}  largest difference")
    for size in (8, 16, 48):
        inputs = made_up(size)
        ours, theirs = partial(als_step, *inputs), partial(ridge_loop, *inputs)
        apart = np.abs(ours() - theirs()).max()
        assert apart < 1e-9, apart
        own, other = np.min(
            [(processor_seconds(ours), processor_seconds(theirs)) for _ in range(REPEATS)], axis=0
        )
        title = f"{size} numbers, {len(inputs[1]):,} rows"
        print(f"{title:28}{own * 1e3:8.1f} ms{other * 1e3:8.1f} ms{other / own:7.1f}×  {apart:.0e}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
