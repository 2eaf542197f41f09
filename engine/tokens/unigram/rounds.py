"""A finished Unigram run, one round a step."""

from dataclasses import dataclass

import numpy as np

from engine.core.messages import Message, counted, msg
from engine.tokens.explanation import brief
from engine.tokens.learning import Learning
from engine.tokens.model import NO_TOKEN
from engine.tokens.parameters import UnigramParameters
from engine.tokens.shapes import LearnStep, Pseudocode, Round
from engine.tokens.unigram.candidates import log_shares
from engine.tokens.unigram.lattice import Floats
from engine.tokens.unigram.model import UnigramModel
from engine.tokens.units import show

UNKNOWN_ID = 0


def pseudocode(parameters: UnigramParameters) -> Pseudocode:
    estimate = msg("p = share of the counts")
    if parameters.em:
        estimate = msg("p = share of the expected counts")
    return (
        (0, msg("count every substring of the words")),
        (0, msg("while there are too many tokens:")),
        (1, estimate),
        (1, msg("find each word’s best split")),
        (1, msg("loss = fall in ln L without a token")),
        (1, msg("remove the {share:.0%} of least loss", share=parameters.prune_share)),
    )


@dataclass(frozen=True, eq=False)
class Stage:
    """The vocabulary of one step."""

    counts: Floats  # by id; those of 0 come first
    log_likelihood: float
    judged: Round  # what the next round makes of it

    def log_probabilities(self) -> Floats:
        """A token that the text never uses is as unlikely as the rarest that it does."""
        unused = np.count_nonzero(self.counts == 0)
        used = log_shares(self.counts[unused:])
        return np.append(np.full(unused, used.min()), used)


@dataclass(frozen=True, eq=False)
class UnigramLearning(Learning):
    first_model: UnigramModel
    last_model: UnigramModel  # with a trie of its own, which is smaller and so faster
    stages: tuple[Stage, ...]

    def model_at(self, step: int) -> UnigramModel:
        if step == len(self) - 1:
            return self.last_model
        return self.first_model.first(self.stages[step].log_probabilities())

    def frame(self, step: int) -> LearnStep:
        step = range(len(self))[step]
        if step == 0:
            return self._opening()
        judged = self.stages[step - 1].judged
        return LearnStep(self._caption(step), (2, 3, 4, 5), self._formula(step), round=judged)

    def step_of(self, token: int) -> int:
        return 0

    def made_at(self, step: int) -> int:
        return NO_TOKEN

    def count_at(self, step: int) -> int:
        step = range(len(self))[step]
        return self.stages[step - 1].judged.removed if step else 0

    def _shown(self, token: int) -> str:
        return brief(show(self.first_model.vocabulary.units(token)))

    def _opening(self) -> LearnStep:
        counts = self.stages[0].counts
        commonest, total = int(counts.argmax()), float(counts.sum())
        caption = counted(
            "Start with {size:,} tokens, from the substrings of {n:,} distinct word.",
            "Start with {size:,} tokens, from the substrings of {n:,} distinct words.",
            n=len(self.words),
            size=len(counts),
        )
        formula = (
            msg("p({token}) = count / all counts", token=self._shown(commonest)),
            msg(
                "= {count:,.10g} / {total:,.10g} = {share:.3g}",
                count=round(float(counts[commonest]), 1),
                total=round(total, 1),
                share=float(counts[commonest]) / total,
            ),
            msg("ln L = {likelihood:,.2f}", likelihood=self.stages[0].log_likelihood),
        )
        return LearnStep(caption, (0, 2), formula)

    def _caption(self, step: int) -> Message:
        judged = self.stages[step - 1].judged
        last = judged.removed - 1
        left, loss = int(self.sizes[step]), float(judged.losses[last])
        if judged.removed == 1:
            return msg(
                "Round {step} removes “{token}”, whose loss of {loss:,.2f} is the least, and "
                "leaves {left:,} tokens.",
                step=step,
                token=self._shown(int(judged.ids[last])),
                loss=loss,
                left=left,
            )
        if loss == 0:
            return counted(
                "Round {step} removes the rarest {n:,} token that no best split needs, and leaves "
                "{left:,}.",
                "Round {step} removes the {n:,} rarest tokens that no best split needs, and leaves "
                "{left:,}.",
                n=judged.removed,
                step=step,
                left=left,
            )
        return counted(
            "Round {step} removes {n:,} token with a loss of at most {loss:,.2f}, and leaves "
            "{left:,}.",
            "Round {step} removes {n:,} tokens with losses of at most {loss:,.2f}, and leaves "
            "{left:,}.",
            n=judged.removed,
            step=step,
            loss=loss,
            left=left,
        )

    def _formula(self, step: int) -> tuple[Message, ...]:
        """For the token that came closest to staying."""
        stage = self.stages[step - 1]
        last = stage.judged.removed - 1
        loss = float(stage.judged.losses[last])
        return (
            msg("loss = ln L − ln L without it"),
            msg(
                "= {with_it:,.2f} − ({without:,.2f})",
                with_it=stage.log_likelihood,
                without=stage.log_likelihood - loss,
            ),
            msg(
                "= {loss:,.2f} for “{token}”",
                loss=loss,
                token=self._shown(int(stage.judged.ids[last])),
            ),
        )
