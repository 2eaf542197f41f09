"""Two things that trees are said not to mind, and do: another sample, and another scale."""

from dataclasses import dataclass

import numpy as np

from engine.core.lesson import Lesson
from engine.core.messages import Message, counted, msg, numeral
from engine.trees.demonstrations import Bands, Resamples
from engine.trees.layout import Layout
from engine.trees.lessons.scene import Grown, Scene, leaf_count, named
from engine.trees.tree import NONE
from engine.trees.walking import leaves
from engine.trees.wording import number, question

RESAMPLING = (
    (0, msg("grow a tree, and prune it")),
    (0, msg("again and again:")),
    (1, msg("draw as many rows, with repeats")),
    (1, msg("grow and prune at the same α")),
    (0, msg("count the predictions that change")),
)
TRANSFORMING = (
    (0, msg("transform the values, in their order")),
    (0, msg("the same training rows go each way")),
    (0, msg("but midway is now somewhere else")),
    (0, msg("so rows in between change sides")),
)
_MOST_BANDS = 300


@dataclass(frozen=True, eq=False)
class Instability(Lesson[Scene]):
    grown: Grown
    resamples: Resamples
    layouts: tuple[Layout, ...]  # of the original, then of each resample

    def __len__(self) -> int:
        return len(self.layouts) + 1

    def frame(self, step: int) -> Scene:
        found, original = self.resamples, self.grown.tree
        own = step % len(self.layouts)
        tree, closed = (
            (found.trees[own - 1], found.closed[own - 1])
            if own
            else (original, found.original_closed)
        )
        size, place = leaf_count(int(leaves(tree, closed).sum())), (tree, self.layouts[own], closed)
        root = msg("no question") if tree.left[0] == NONE or closed[0] else named(question(tree, 0))
        if step == 0:
            caption = msg(
                "The pruned tree has {size}, and starts with {root}.", size=size, root=root
            )
            return Scene(
                caption, (0,), (msg("{rows:,} training rows", rows=len(tree.rows)),), *place
            )
        changed = float(found.changed[own - 1] if own else np.mean(found.changed))
        change = (
            msg("Predictions move by {amount}", amount=number(changed))
            if tree.problem.classes is None
            else msg("{share} of the predictions change", share=numeral(changed, ".1%"))
        )
        if own:
            caption = msg(
                "Resample {number}: {size}, from {root}. {change}.",
                number=own,
                size=size,
                root=root,
                change=change,
            )
            distinct = msg("{rows:,} rows, drawn with repeats", rows=len(original.rows))
            return Scene(caption, (2, 3), (distinct, change), *place)
        others = int((np.asarray(found.roots) != original.column[0]).sum())
        caption = msg(
            "{change} on average, and {others} of {count} resamples start with another column.",
            change=change,
            others=others,
            count=len(found.trees),
        )
        return Scene(
            caption,
            (4,),
            (msg("judged on {rows:,} rows", rows=len(self.grown.judging_rows)),),
            *place,
        )


@dataclass(frozen=True, eq=False)
class Transforms(Lesson[Scene]):
    grown: Grown
    bands: Bands
    changed: int  # held-out rows whose prediction changes

    def __len__(self) -> int:
        return min(len(self.bands.nodes), _MOST_BANDS) + 2

    def band_at(self, step: int) -> int | None:
        """At either end, the one that moves furthest between its two values."""
        bands = self.bands
        if 0 < step < len(self) - 1:
            return step - 1
        moves = np.abs(bands.new - bands.old) / (bands.above - bands.below)
        return int(np.nan_to_num(moves).argmax()) if len(moves) else None

    def frame(self, step: int) -> Scene:
        grown, bands = self.grown, self.bands
        place = grown.tree, grown.layout, np.zeros(len(grown.tree), np.bool_)
        if step == 0:
            caption = msg(
                "Each of the {rows:,} training rows keeps its leaf. But the thresholds were put "
                "midway.",
                rows=len(grown.tree.rows),
            )
            return Scene(caption, (0, 1), (msg("threshold = (a + b) / 2"),), *place)
        if step == len(self) - 1:
            return Scene(
                self._summary(),
                (3,),
                (
                    msg("f⁻¹((f(a) + f(b)) / 2) ≠ (a + b) / 2")
                    if len(bands.nodes)
                    else msg("Midway stays midway."),
                ),
                *place,
            )
        band = step - 1
        node, old, new = int(bands.nodes[band]), bands.old[band], bands.new[band]
        spelled = _told_apart(old, new)
        caption = msg(
            "Split {number:,}, on “{name}”, moves from {old} to {new}. Values in between change "
            "sides.",
            number=step,
            name=grown.problem.inputs.names[grown.tree.column[node]],
            old=spelled[0],
            new=spelled[1],
        )
        sides = bands.below_transformed[band], bands.above_transformed[band]
        formula = (
            msg(
                "({a:.5g} + {b:.5g}) / 2 = {old}",
                a=bands.below[band],
                b=bands.above[band],
                old=spelled[0],
            ),
            msg(
                "({a:.5g} + {b:.5g}) / 2 = {middle:.5g}",
                a=sides[0],
                b=sides[1],
                middle=sum(sides) / 2,
            ),
            msg("transformed back: {new}", new=spelled[1]),
        )
        return Scene(caption, (2,), formula, *place, node)

    def _summary(self) -> Message:
        bands, parts = self.bands, self.grown.parts
        moves = counted("{n:,} threshold moves", "{n:,} thresholds move", len(bands.nodes))
        if (band := self.band_at(0)) is None:
            return msg("No threshold moves, so no prediction changes.")
        if held_out := len(parts.validation) + len(parts.test):
            return msg(
                "{moves}. Held-out rows that get another prediction: {changed:,} of {rows:,}.",
                moves=moves,
                changed=self.changed,
                rows=held_out,
            )
        old, new = bands.old[band], bands.new[band]
        first, second, between = _told_apart(old, new, (old + new) / 2)
        return msg(
            "{moves}. A value between {old} and {new}, such as {between}, now goes the other way.",
            moves=moves,
            old=first,
            new=second,
            between=between,
        )


def _told_apart(old: float, new: float, *others: float) -> list[str]:
    """With enough digits to show that the first two differ."""
    digits = 1 + np.ceil(np.log10(max(abs(old), abs(new)) / max(abs(new - old), 1e-300)))
    return [numeral(each, f".{int(np.clip(digits, 3, 15))}g") for each in (old, new, *others)]
