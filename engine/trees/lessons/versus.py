"""The two ways of pruning, on one tree, in step with each other."""

from dataclasses import dataclass

import numpy as np

from engine.core.lesson import Chapter, Lesson
from engine.core.messages import msg
from engine.trees.layout import Layout
from engine.trees.lessons.scene import Scene, leaf_count
from engine.trees.lessons.trials import Hearings
from engine.trees.lessons.weakest_link import WeakestLinks
from engine.trees.tree import Floats

PSEUDOCODE = (
    (0, msg("grow one tree on the training rows")),
    (0, msg("prune it by cost and complexity")),
    (0, msg("prune it again by reduced error")),
    (0, msg("score both on the test rows")),
)
_MOST_STEPS = 40


@dataclass(frozen=True, eq=False)
class Pairing(Scene):
    """The scene is that of cost-complexity pruning."""

    other: Scene | None = None
    cuts: int = 0
    trials: int = 0


@dataclass(frozen=True, eq=False)
class Versus(Lesson[Pairing]):
    links: WeakestLinks
    hearings: Hearings
    validation: Floats  # the error along the path, on the rows that reduced error uses
    test_errors: tuple[float, float, float]  # of the full tree, and of each method's
    last_layouts: tuple[Layout, Layout]  # of just what each method leaves

    def __len__(self) -> int:
        return 2 + min(max(self.links.curves.chosen, len(self.hearings.trials.nodes)), _MOST_STEPS)

    def frame(self, step: int) -> Pairing:
        grown, share = self.links.grown, min(step / max(len(self) - 2, 1), 1)
        cuts, trials = (
            int(np.round(share * each))
            for each in (self.links.curves.chosen, len(self.hearings.trials.nodes))
        )
        sizes = (
            leaf_count(self.links.path.leaves[cuts]),
            leaf_count(int(self.hearings.leaves[trials])),
        )
        told = (
            self._verdict(sizes)
            if step == len(self) - 1
            else Chapter(
                msg(
                    "{share:.0%} of the way: {first} by cost and complexity, {second} by reduced "
                    "error.",
                    share=share,
                    first=sizes[0],
                    second=sizes[1],
                ),
                (1, 2) if step else (0,),
                (
                    msg("validation errors:"),
                    msg(
                        "{first} and {second}",
                        first=grown.error_text(self.validation[cuts]),
                        second=grown.error_text(self.hearings.errors[trials]),
                    ),
                ),
            )
        )
        words = told.caption, told.lines, told.formula, grown.tree
        layouts = self.last_layouts if step == len(self) - 1 else (grown.layout, grown.layout)
        other = Scene(*words, layouts[1], self.hearings.trials.closed_at(trials))
        return Pairing(
            *words,
            layouts[0],
            self.links.path.closed_at(cuts),
            other=other,
            cuts=cuts,
            trials=trials,
        )

    def _verdict(self, sizes: tuple[object, object]) -> Chapter:
        grown = self.links.grown
        full, first, second = map(grown.error_text, self.test_errors)
        caption = msg(
            "Test error: {first} with {a} by cost and complexity, {second} with {b} by reduced "
            "error.",
            first=first,
            a=sizes[0],
            second=second,
            b=sizes[1],
        )
        formula = (
            msg("the full tree: {error}", error=full),
            msg("on {rows:,} unseen test rows", rows=len(grown.parts.test)),
        )
        return Chapter(caption, (3,), formula)
