"""Many windows of one size, on which a feature is measured all at once."""

import numpy as np
from numpy.typing import NDArray

from engine.vision.evaluator import FLAT_DEVIATION

Stack = NDArray[np.uint8]
"""Grey windows: (count, height, width)."""


def contrast_of(stack: Stack) -> NDArray[np.float64]:
    """Area times standard deviation, less a 1-pixel border, as the detector measures it."""
    interior = stack[:, 1:-1, 1:-1]
    total = interior.sum(axis=(1, 2), dtype=np.int64)
    squares = np.square(interior, dtype=np.uint16).sum(axis=(1, 2), dtype=np.int64)
    return np.asarray(np.sqrt(squares * _interior_area(stack) - total * total))


def is_lively(stack: Stack) -> NDArray[np.bool_]:
    """The detector dismisses the others before the first stage."""
    return contrast_of(stack) > FLAT_DEVIATION * _interior_area(stack)


def mean_picture(stack: Stack) -> NDArray[np.uint8]:
    """Stretched from black to white, since averaging washes the contrast out."""
    mean = stack.mean(axis=0)
    return np.asarray((mean - mean.min()) * 255 / (np.ptp(mean) or 1), np.uint8)


def _interior_area(stack: Stack) -> int:
    return int((stack.shape[1] - 2) * (stack.shape[2] - 2))


class Patches:
    """`integrals[y, x]` holds one corner of every window, side by side."""

    def __init__(self, stack: Stack) -> None:
        count, height, width = stack.shape
        self.scales = (1 / contrast_of(stack).clip(min=1)).astype(np.float32)
        self.integrals = table = np.zeros((height + 1, width + 1, count), np.float32)
        # Features ignore an even brightness. Without it, sums stay exact in single precision.
        np.subtract(stack.transpose(1, 2, 0), np.float32(128), out=table[1:, 1:])
        for y in range(height):
            table[y + 1] += table[y]
        for x in range(width):
            table[:, x + 1] += table[:, x]

    def __len__(self) -> int:
        return len(self.scales)

    def values(self, nodes: NDArray[np.void]) -> NDArray[np.float32]:
        """A row for each feature: the very numbers that the detector compares."""
        table, values = self.integrals, np.zeros((len(nodes), len(self)), np.float32)
        rects, weights = nodes["rects"].tolist(), nodes["weights"].tolist()
        for row, own_rects, own_weights in zip(values, rects, weights, strict=True):
            for (x, y, width, height), weight in zip(own_rects, own_weights, strict=True):
                if weight:
                    bottom = table[y + height, x + width] - table[y + height, x]
                    row += weight * (bottom - (table[y, x + width] - table[y, x]))
        values *= self.scales
        return values

    def sums(self, nodes: NDArray[np.void]) -> NDArray[np.float64]:
        return vote_sums(nodes, self.values(nodes))


def vote_sums(nodes: NDArray[np.void], values: NDArray[np.float32]) -> NDArray[np.float64]:
    sums = np.zeros(values.shape[1])
    for row, threshold, votes in zip(values, nodes["threshold"], nodes["votes"], strict=True):
        sums += votes.take(row >= threshold)
    return sums


def most_alike(stack: Stack, picture: NDArray[np.uint8], count: int) -> Stack:
    """The windows that correlate best with a picture."""
    pattern = (picture - picture.mean()).astype(np.float32)
    likeness = np.einsum("nyx,yx->n", stack, pattern) / contrast_of(stack).clip(min=1)
    return stack[np.argsort(-likeness, kind="stable")[:count]]
