"""The settings of each way to learn a vocabulary."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed

MOST_TOKENS = 500_000


class TrainParameters(Parameters):
    hides_unused = True

    vocab_size: Annotated[
        int,
        Field(ge=1, le=MOST_TOKENS),
        Ask(
            msg("Vocabulary"),
            msg("How many tokens to end with, single characters included."),
            slider=(1, 32_000),
        ),
    ] = 8000


class MergeParameters(TrainParameters):
    ties: Annotated[
        Literal["rule", "draw"],
        Ask(
            msg("Ties"),
            msg(
                "Which of several equally good pairs is merged. Neither depends on the text’s "
                "order."
            ),
            choices={"rule": msg("By a fixed rule"), "draw": msg("By a seeded draw")},
            advanced=True,
        ),
    ] = "rule"
    seed: Seed = 0

    def unused(self) -> frozenset[str]:
        return frozenset({"seed"} if self.ties == "rule" else ())


class BpeParameters(MergeParameters):
    alphabet: Annotated[
        Literal["characters", "bytes"],
        Ask(
            msg("Start from"),
            msg("Characters get a mark at the end of each word. With bytes, nothing is unknown."),
            choices={"characters": msg("Characters"), "bytes": msg("Bytes")},
        ),
    ] = "characters"


class UnigramParameters(TrainParameters):
    prune_share: Annotated[
        float,
        Field(ge=0.1, le=0.2),
        Ask(msg("Share removed"), msg("Of the tokens, in each round."), step=0.01),
    ] = 0.2
    em: Annotated[
        bool,
        Ask(
            msg("Re-estimate (EM)"),
            msg("Before each round, count each token by how likely the splits that use it are."),
        ),
    ] = False
    split: Annotated[
        Literal["best", "longest"],
        Ask(
            msg("Split words by"),
            msg("The likeliest split (Viterbi), or the longest known prefix again and again."),
            choices={"best": msg("Best split"), "longest": msg("Longest prefix")},
        ),
    ] = "best"


METHODS: dict[str, TrainParameters] = {
    "bpe": BpeParameters(),
    "wordpiece": MergeParameters(),
    "unigram": UnigramParameters(),
}
