"""The small network that the labs train."""

from itertools import islice

import numpy as np
import pytest

from engine.core.errors import Cancelled
from engine.core.progress import Progress
from engine.labs.network import Network, gradients, new_network, squared_loss, training
from engine.labs.variance.losses import gaussian_loss


@pytest.mark.parametrize(
    ("sizes", "bends", "loss", "target_shape"),
    [
        ((3, 4, 4, 2), (True, True, False), gaussian_loss, (2, 7)),
        ((5, 4, 2, 4, 5), (True, False, True, False), squared_loss, (2, 7, 5)),
        ((2, 3), (True,), squared_loss, (2, 7, 3)),
    ],
)
def test_gradients_equal_central_differences(sizes, bends, loss, target_shape):
    rng = np.random.default_rng(0)
    start = new_network(sizes, bends, 2, rng)
    parts = [rng.normal(size=each.shape) for each in (*start.weights, *start.biases)]
    network = Network(tuple(parts[: len(bends)]), tuple(parts[len(bends) :]), bends)
    inputs, targets = rng.normal(size=(2, 7, sizes[0])), rng.normal(size=target_shape)
    for part, slope in zip(parts, gradients(network, inputs, targets, loss), strict=True):
        for place in np.ndindex(part.shape):
            ends, middle = [], part[place]
            for part[place] in (middle + 1e-6, middle - 1e-6):
                ends.append(loss(network(inputs), targets)[0].sum())
            part[place] = middle
            assert slope[place] == pytest.approx((ends[0] - ends[1]) / 2e-6, rel=1e-5, abs=1e-6)


def trained(network, inputs, targets, epochs, progress=None):
    rng, progress = np.random.default_rng(1), progress or Progress()
    networks = training(network, inputs, targets, squared_loss, 0.05, 40, rng, progress)
    return list(islice(networks, epochs + 1))


def test_one_straight_layer_learns_least_squares_and_copies_share_nothing():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(2, 40, 3))
    targets = inputs @ rng.normal(size=(2, 3, 1)) + 0.1 * rng.normal(size=(2, 40, 1))
    start = new_network((3, 1), (False,), 2, rng)
    before = start.weights[0].copy()
    first, *_, last = trained(start, inputs, targets, 500)
    assert np.array_equal(first.weights[0], before)
    exact = np.linalg.lstsq(np.column_stack([inputs[1], np.ones(40)]), targets[1])[0]
    assert last.weights[0][1] == pytest.approx(exact[:3], abs=1e-3)
    alone = trained(start.only(1), inputs[1:], targets[1:], 500)[-1]
    assert alone.weights[0][0] == pytest.approx(last.weights[0][1])


def test_training_can_be_cancelled():
    progress, rows = Progress(), np.ones((1, 4, 1))
    progress.cancel()
    with pytest.raises(Cancelled):
        trained(new_network((1, 1), (False,), 1, np.random.default_rng(0)), rows, rows, 1, progress)
