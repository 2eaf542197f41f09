"""A linear model, trained on a surrogate of the rank loss, epoch by epoch."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.core.progress import Progress
from engine.labs.ranks.losses import Floats, Whole, smooth_gradient, warp_draw, warp_gradient

_BATCH = 150


def train(
    inputs: Floats,
    labels: Whole,
    alpha: Floats,
    surrogate: str = "smooth",
    rate: float = 0.5,
    seed: int | Sequence[int] = 0,
    progress: Progress | None = None,
) -> Iterator[Floats]:
    """The weights at the start and after each epoch, without end. Scores are `inputs @ weights`."""
    rng, progress = np.random.default_rng(seed), progress or Progress()
    # Not zeros: if all classes tied, none would be strictly higher, and every rank would be 1.
    weights = rng.normal(0, 0.01, (inputs.shape[1], len(alpha) + 1))
    alpha, squares = alpha / alpha.sum(), np.full(len(alpha) + 1, 1e-12)
    while True:
        yield weights.copy()
        for batch in np.array_split(rng.permutation(len(labels)), -(-len(labels) // _BATCH)):
            progress.check()
            rows, own = inputs[batch], labels[batch]
            scores = rows @ weights
            if surrogate == "smooth":
                by_score = smooth_gradient(scores, own, alpha)
            else:
                by_score = warp_gradient(scores, own, *warp_draw(scores, own, alpha, rng))
            gradient = rows.T @ by_score
            # AdaGrad, a step size for each class: one rate then suits every α, and rare classes.
            squares += np.sum(gradient**2, axis=0)
            weights -= rate * gradient / np.sqrt(squares)
