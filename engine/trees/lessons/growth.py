"""Growing, node by node: first the candidates, then the split."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.lesson import Lesson
from engine.core.messages import Message, counted, msg
from engine.trees.lessons.scene import Grown, Scene, leaf_count, named
from engine.trees.tree import NONE, Rows
from engine.trees.wording import question

PSEUDOCODE = (
    (0, msg("put all training rows in the root")),
    (0, msg("for each node that is still mixed:")),
    (1, msg("try each threshold of each column")),
    (1, msg("split where impurity falls most")),
    (0, msg("let each leaf answer for its rows")),
)


@dataclass(frozen=True, eq=False)
class Growth(Lesson[Scene]):
    grown: Grown

    @cached_property
    def splits(self) -> Rows:
        return np.flatnonzero(self.grown.tree.left != NONE)

    def __len__(self) -> int:
        return 2 * len(self.splits) + 2

    def step_of(self, node: int) -> int:
        """That in which an inner node is split."""
        return 2 + 2 * int(np.searchsorted(self.splits, node))

    def frame(self, step: int) -> Scene:
        tree, done = self.grown.tree, step // 2
        closed = np.zeros(len(tree), np.bool_)
        closed[self.splits[done:]] = True
        if step in (0, len(self) - 1):
            return Scene(*(self._end() if step else self._start()), tree, self.grown.layout, closed)
        node = int(self.splits[(step - 1) // 2])
        told = self._trying(node, done + 1) if step % 2 else self._splitting(node, done)
        return Scene(*told, tree, self.grown.layout, closed, node)

    def _impurity(self, node: int) -> Message:
        tree = self.grown.tree
        if tree.problem.classes is None:
            return msg("mean((y − ȳ)²) = {value:.4g}", value=tree.impurity[node])
        if self.grown.parameters.criterion == "gini":
            return msg("Gini = 1 − Σ p² = {value:.3f}", value=tree.impurity[node])
        return msg("entropy = −Σ p log₂ p = {value:.3f}", value=tree.impurity[node])

    def _start(self) -> tuple[Message, tuple[int, ...], tuple[Message, ...]]:
        caption = counted(
            "The root holds the {n:,} training row.",
            "The root holds all {n:,} training rows.",
            len(self.grown.tree.rows),
        )
        return caption, (0,), (self._impurity(0),)

    def _trying(
        self, node: int, number: int
    ) -> tuple[Message, tuple[int, ...], tuple[Message, ...]]:
        tree = self.grown.tree
        caption = msg(
            "Split {number:,}: every threshold is tried on the {rows:,.0f} rows of this node.",
            number=number,
            rows=tree.weight[node],
        )
        return (
            caption,
            (1, 2),
            (self._impurity(node), msg("gain = impurity − that of the two sides")),
        )

    def _splitting(
        self, node: int, number: int
    ) -> tuple[Message, tuple[int, ...], tuple[Message, ...]]:
        tree = self.grown.tree
        sides = [tree.left[node], tree.right[node]]
        shares, mixed = tree.weight[sides] / tree.weight[node], tree.impurity[sides]
        gain = max(tree.impurity[node] - shares @ mixed, 0)
        caption = msg(
            "Split {number:,}: {question} gains most, {gain:.3g}. Yes: {yes:,.0f} rows. No: "
            "{no:,.0f}.",
            number=number,
            question=named(question(tree, node)),
            gain=gain,
            yes=tree.weight[sides[0]],
            no=tree.weight[sides[1]],
        )
        formula = (
            msg("gain = {impurity:.3g}", impurity=tree.impurity[node]),
            msg(
                "− {a:.2f} · {left:.3g} − {b:.2f} · {right:.3g}",
                a=shares[0],
                left=mixed[0],
                b=shares[1],
                right=mixed[1],
            ),
            msg("= {gain:.3g}", gain=gain),
        )
        return caption, (3,), formula

    def _end(self) -> tuple[Message, tuple[int, ...], tuple[Message, ...]]:
        tree = self.grown.tree
        caption = msg(
            "The full tree has {leaves}, and is {depth:,} deep. Now it can be pruned.",
            leaves=leaf_count(len(self.splits) + 1),
            depth=int(tree.depth.max()),
        )
        return (
            caption,
            (4,),
            (msg("leaves = splits + 1 = {splits:,} + 1", splits=len(self.splits)),),
        )
