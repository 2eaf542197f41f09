"""Cost-complexity pruning, cut by cut."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.core.lesson import Lesson
from engine.core.messages import Message, msg
from engine.trees.choosing import Curves
from engine.trees.complexity import Path
from engine.trees.lessons.scene import Grown, Scene, leaf_count, named
from engine.trees.tree import Floats, Mask
from engine.trees.walking import error, leaves
from engine.trees.wording import question

PSEUDOCODE = (
    (0, msg("until only the root is left:")),
    (1, msg("for each node, find the added loss")),
    (2, msg("for each leaf that its cut removes")),
    (1, msg("cut the least: that ratio is α")),
    (0, msg("keep the α that held-out rows prefer")),
)


@dataclass(frozen=True, eq=False)
class WeakestLinks(Lesson[Scene]):
    """Each step shows the tree after so many cuts, and lights the link that goes next."""

    grown: Grown
    path: Path
    curves: Curves
    by_hand: Mapping[int, bool]  # nodes that were cut, or restored

    def __len__(self) -> int:
        return len(self.path.alphas)

    def closed_at(self, step: int) -> Mask:
        closed = self.path.closed_at(step).copy()
        closed[list(self.by_hand)] = list(self.by_hand.values())
        return closed

    def frame(self, step: int) -> Scene:
        tree, closed = self.grown.tree, self.closed_at(step)
        ratios = self.path.ratios(closed)[0]
        weakest = None if np.isnan(ratios).all() else int(np.nanargmin(ratios))
        if not self.by_hand and step + 1 < len(self):
            weakest = int(self.path.cut[step + 1])
        root = (
            msg("Only the root is left."),
            msg("loss = {loss:.3g}", loss=self.path.node_losses[0]),
        )
        formula = (
            root
            if weakest is None
            else (
                msg("Next cut: {link}", link=named(question(tree, weakest))),
                *self.ratio_of(weakest, closed),
            )
        )
        is_chosen = step == self.curves.chosen and not self.by_hand
        lines = (4,) if is_chosen else (0,) if weakest is None else (1, 2, 3)
        caption = self.caption_of(step, closed, weakest)
        return Scene(
            caption, lines, formula, tree, self.grown.layout, closed, weakest, _weakness(ratios)
        )

    def ratio_of(self, node: int, closed: Mask) -> tuple[Message, ...]:
        ratios, losses, counts = self.path.ratios(closed)
        return (
            msg("(loss if cut − loss now) / (leaves − 1)"),
            msg(
                "= ({cut:.4g} − {now:.4g}) / ({leaves:,} − 1)",
                cut=self.path.node_losses[node],
                now=losses[node],
                leaves=int(counts[node]),
            ),
            msg("= {ratio:.3g}", ratio=ratios[node]),
        )

    def caption_of(self, step: int, closed: Mask, weakest: int | None) -> Message:
        grown, curves, alpha = self.grown, self.curves, self.path.alphas[step]
        size = leaf_count(int(leaves(grown.tree, closed).sum()))
        if self.by_hand:
            with_cuts, without = (
                grown.error_text(error(grown.tree, grown.judging_rows, each))
                for each in (closed, self.path.closed_at(step))
            )
            return msg(
                "With your own cuts: {size}, and a {kind} error of {own}, against {other} without.",
                size=size,
                kind=msg("validation") if len(grown.parts.validation) else msg("training"),
                own=with_cuts,
                other=without,
            )
        if step == curves.chosen and not np.isnan(curves.test[step]):
            return msg(
                "Chosen: α = {alpha:.3g} and {size}. On {rows:,} unseen test rows, its {measure} "
                "is {error}.",
                measure=grown.measure,
                alpha=alpha,
                size=size,
                rows=len(grown.parts.test),
                error=grown.error_text(curves.test[step]),
            )
        state = msg(
            "α = {alpha:.3g}: {size}, {judge} error {error}.",
            judge=curves.judge,
            alpha=alpha,
            size=size,
            error=grown.error_text(curves.held_out[step]),
        )
        if weakest is None:
            return state
        return msg(
            "{state} The weakest link is {link}.",
            state=state,
            link=named(question(grown.tree, weakest)),
        )


def _weakness(ratios: Floats) -> Floats:
    """On a log scale, from 1 for the least ratio to 0 for the greatest."""
    positive = ratios[ratios > 0]
    if not len(positive) or positive.min() == positive.max():
        return np.where(np.isnan(ratios), np.nan, 1.0)
    logs = np.log((ratios.clip(min=positive.min()) / positive.min()).astype(np.float32))
    return np.asarray(1 - logs / np.log(positive.max() / positive.min()))
