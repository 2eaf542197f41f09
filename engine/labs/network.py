"""A small neural network, trained epoch by epoch.

Every array has a first axis of copies. They share nothing, and are trained side by side, so that
five seeds cost little more than one.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.progress import Progress

Array = NDArray[np.floating[Any]]
Loss = Callable[[Array, Array], tuple[Array, Array]]
"""From outputs and targets: each copy's loss, and its slope by each output."""

_MEMORY, _LONG_MEMORY = 0.9, 0.99  # Adam's, of the slopes and of their squares
_EPOCHS_TO_HALF_RATE = 20


@dataclass(frozen=True, eq=False)
class Network:
    weights: tuple[Array, ...]  # for each layer: (copies, inputs, outputs)
    biases: tuple[Array, ...]  # (copies, 1, outputs)
    bends: tuple[bool, ...]  # whether a layer ends in tanh

    def layers(self, inputs: Array) -> list[Array]:
        """The inputs, (copies, rows, columns), and what each layer makes of them."""
        values = [inputs]
        for weights, biases, bends in zip(self.weights, self.biases, self.bends, strict=True):
            sums = values[-1] @ weights + biases
            values.append(np.tanh(sums) if bends else sums)
        return values

    def __call__(self, inputs: Array) -> Array:
        return self.layers(inputs)[-1]

    def only(self, copy: int) -> "Network":
        weights = tuple(each[[copy]] for each in self.weights)
        return Network(weights, tuple(each[[copy]] for each in self.biases), self.bends)


def new_network(
    sizes: Sequence[int],
    bends: Sequence[bool],
    copies: int,
    rng: np.random.Generator,
    sharpness: float = 1,
) -> Network:
    """Above 1, `sharpness` starts the first layer with steeper steps, spread over the inputs."""
    weights = [rng.normal(0, a**-0.5, (copies, a, b)) for a, b in pairwise(sizes)]
    biases = [np.zeros((copies, 1, size)) for size in sizes[1:]]
    weights[0] *= sharpness
    biases[0] += (sharpness - 1) * rng.uniform(-1.5, 1.5, biases[0].shape)
    weights[-1] *= 0.1  # so that it starts by saying the same of every row
    return Network(
        tuple(each.astype(np.float32) for each in weights),
        tuple(each.astype(np.float32) for each in biases),
        tuple(bends),
    )


def squared_loss(outputs: Array, targets: Array) -> tuple[Array, Array]:
    misses = outputs - targets
    return (misses**2).mean(axis=(1, 2)), misses * (2 / misses[0].size)


def gradients(network: Network, inputs: Array, targets: Array, loss: Loss) -> list[Array]:
    """By backpropagation: those of the weights, then those of the biases."""
    values = network.layers(inputs)
    _, slope = loss(values[-1], targets)
    of_weights: list[Array] = []
    of_biases: list[Array] = []
    for layer in reversed(range(len(network.weights))):
        if network.bends[layer]:
            slope = slope * (1 - values[layer + 1] ** 2)
        of_weights.insert(0, values[layer].swapaxes(1, 2) @ slope)
        of_biases.insert(0, slope.sum(axis=1, keepdims=True))
        if layer:
            slope = slope @ network.weights[layer].swapaxes(1, 2)
    return of_weights + of_biases


def training(
    network: Network,
    inputs: Array,
    targets: Array,
    loss: Loss,
    rate: float,
    batch: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Iterator[Network]:
    """The network as it is given, then after each epoch of Adam, without end."""
    parts = [*network.weights, *network.biases]
    means, squares = ([np.zeros_like(each) for each in parts] for _ in range(2))
    depth, rows, steps, epoch = len(network.weights), inputs.shape[1], 0, 0
    while True:
        yield network
        pace = rate / (1 + epoch / _EPOCHS_TO_HALF_RATE)
        for some in np.array_split(rng.permutation(rows), -(-rows // batch)):
            progress.check()
            steps += 1
            # Both memories start from zero, which this makes up for.
            size = pace * (1 - _LONG_MEMORY**steps) ** 0.5 / (1 - _MEMORY**steps)
            slopes = gradients(network, inputs[:, some], targets[:, some], loss)
            for place, slope in enumerate(slopes):
                means[place] += (1 - _MEMORY) * (slope - means[place])
                squares[place] += (1 - _LONG_MEMORY) * (slope**2 - squares[place])
                parts[place] = parts[place] - size * means[place] / (np.sqrt(squares[place]) + 1e-8)
            network = replace(network, weights=tuple(parts[:depth]), biases=tuple(parts[depth:]))
        epoch += 1
