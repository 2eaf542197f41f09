"""Reduced-error pruning: a pair of leaves on trial, then the verdict."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.lesson import Lesson
from engine.core.messages import Message, counted, msg
from engine.trees.lessons.scene import Grown, Scene, leaf_count, named
from engine.trees.reduced_error import Trials
from engine.trees.tree import NONE, Floats, Mask
from engine.trees.wording import question

PSEUDOCODE = (
    (0, msg("until nothing changes:")),
    (1, msg("take two sibling leaves")),
    (1, msg("score the tree with them as one")),
    (1, msg("if it is no worse, leave them as one")),
)


@dataclass(frozen=True, eq=False)
class Hearings(Lesson[Scene]):
    grown: Grown
    trials: Trials
    unreached: Mask  # by any validation row
    first_error: float

    def __len__(self) -> int:
        return 2 * len(self.trials.nodes) + 2

    @cached_property
    def errors(self) -> Floats:
        """Of the tree after each number of trials."""
        return np.append(
            self.first_error, np.where(self.trials.pruned, self.trials.after, self.trials.before)
        )

    @cached_property
    def leaves(self) -> Floats:
        full = np.count_nonzero(self.grown.tree.left == NONE)
        return np.asarray(full - np.append(0, np.cumsum(self.trials.pruned)), float)

    def frame(self, step: int) -> Scene:
        grown, done = self.grown, step // 2
        place = grown.tree, grown.layout, self.trials.closed_at(done)
        if step in (0, len(self) - 1):
            formula: tuple[Message, ...] = (
                msg("validation error = {error}", error=grown.error_text(self.errors[done])),
            )
            return Scene(
                self._end() if step else self._start(),
                (0,),
                formula,
                *place,
                unreached=self.unreached,
            )
        trial = (step - 1) // 2
        node, (before, after) = int(self.trials.nodes[trial]), self.scores(trial)
        formula = (
            msg("error with the pair: {error}", error=before),
            msg("error without it: {error}", error=after),
        )
        caption = self._charge(trial) if step % 2 else self._verdict(trial)
        return Scene(
            caption, (1, 2) if step % 2 else (3,), formula, *place, node, unreached=self.unreached
        )

    def scores(self, trial: int) -> tuple[str, str]:
        text = self.grown.error_text
        return text(self.trials.before[trial]), text(self.trials.after[trial])

    def _start(self) -> Message:
        return msg(
            "{rows:,} validation rows judge {size}. None reaches the {hollow:,} hollow nodes.",
            rows=len(self.grown.parts.validation),
            size=leaf_count(int(self.leaves[0])),
            hollow=int(self.unreached.sum()),
        )

    def _charge(self, trial: int) -> Message:
        return counted(
            "Trial {number:,}: the two leaves of {link}, which {n:,} validation row reaches.",
            "Trial {number:,}: the two leaves of {link}, which {n:,} validation rows reach.",
            int(np.ceil(self.trials.reached[trial])),
            number=trial + 1,
            link=named(question(self.grown.tree, int(self.trials.nodes[trial]))),
        )

    def _verdict(self, trial: int) -> Message:
        before, after = self.scores(trial)
        if not self.trials.pruned[trial]:
            why = msg(
                "kept, as the error would rise from {before} to {after}", before=before, after=after
            )
        elif not self.trials.reached[trial]:
            why = msg("pruned, as no validation row comes here to speak for it")
        else:
            why = msg(
                "pruned, as the error goes from {before} to {after}", before=before, after=after
            )
        return msg("Trial {number:,}: {why}.", number=trial + 1, why=why)

    def _end(self) -> Message:
        pruned = self.trials.pruned
        return msg(
            "Nothing more changes: {size}. Cuts: {cuts:,} in all, {unheard:,} of them where no "
            "validation row came.",
            size=leaf_count(int(self.leaves[-1])),
            cuts=int(pruned.sum()),
            unheard=int((pruned & (self.trials.reached == 0)).sum()),
        )
