"""The colours of an exported tree."""

from abc import ABC, abstractmethod

import numpy as np

from engine.core.messages import counted, tr
from engine.trees.tree import Nodes, Tree
from engine.trees.wording import answer

TRACK = "#e4e7ec"
# Okabe and Ito's colours, which the colour-blind can tell apart.
_CLASSES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#000000")
_OTHERS, _LOW, _HIGH = "#9aa1ad", _CLASSES[0], _CLASSES[1]


class Paint(ABC):
    legend: list[tuple[str, str]]  # words and colour

    @abstractmethod
    def colour(self, node: int) -> str: ...

    @abstractmethod
    def bar(self, node: int) -> list[tuple[float, str]]:
        """Each part's share of the length, and its colour."""

    def wash(self, node: int) -> str:
        """Pale enough to write on."""
        return _mixed("#ffffff", self.colour(node), 0.14)


def paint_for(tree: Tree, shown: Nodes) -> Paint:
    classes = tree.problem.classes
    return _ByMean(tree, shown) if classes is None else _ByClass(tree, classes)


class _ByClass(Paint):
    """Where colours run out, the rarest classes share a grey."""

    def __init__(self, tree: Tree, classes: tuple[str, ...]) -> None:
        commonest = np.argsort(-tree.value[0], kind="stable")[: len(_CLASSES)]
        self._tree = tree
        self._colours = dict(zip(sorted(commonest.tolist()), _CLASSES, strict=False))
        self.legend = [(classes[each], colour) for each, colour in self._colours.items()]
        if rest := len(classes) - len(commonest):
            others = counted("{n:,} other class", "{n:,} other classes", n=rest)
            self.legend.append((str(others), _OTHERS))

    def colour(self, node: int) -> str:
        return self._colours.get(int(self._tree.value[node].argmax()), _OTHERS)

    def bar(self, node: int) -> list[tuple[float, str]]:
        shares = self._tree.value[node] / self._tree.value[node].sum()
        parts = [(float(shares[each]), colour) for each, colour in self._colours.items()]
        parts.append((1 - sum(share for share, _ in parts), _OTHERS))
        return [(share, colour) for share, colour in parts if share > 1e-6]


class _ByMean(Paint):
    def __init__(self, tree: Tree, shown: Nodes) -> None:
        self._means = tree.value[:, 0]
        low, high = shown[self._means[shown].argmin()], shown[self._means[shown].argmax()]
        self._least, self._range = self._means[low], self._means[high] - self._means[low]
        self.legend = [
            (tr("Lowest mean: {mean}", mean=answer(tree, low)), self.colour(low)),
            (tr("Highest mean: {mean}", mean=answer(tree, high)), self.colour(high)),
        ]

    def colour(self, node: int) -> str:
        return _mixed(_LOW, _HIGH, self._place(node))

    def bar(self, node: int) -> list[tuple[float, str]]:
        return [(0.04 + 0.96 * self._place(node), self.colour(node))]

    def _place(self, node: int) -> float:
        return float((self._means[node] - self._least) / self._range) if self._range else 0.5


def _mixed(first: str, second: str, share: float) -> str:
    channels = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()
