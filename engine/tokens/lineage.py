"""Where a token came from."""

from dataclasses import dataclass

from engine.core.messages import Message, msg
from engine.tokens.explanation import brief
from engine.tokens.learning import Learning
from engine.tokens.tokenizer import Tokenizer

_DEEPEST = 5


@dataclass(frozen=True)
class Lineage:
    shown: str
    parts: tuple["Lineage", ...]


def lineage(tokenizer: Tokenizer, token: int, depth: int = _DEEPEST) -> Lineage:
    parents = (tokenizer.parents(token) or ()) if depth else ()
    return Lineage(
        tokenizer.shown(token), tuple(lineage(tokenizer, each, depth - 1) for each in parents)
    )


def about_token(learning: Learning, step: int, shown: str) -> list[Message]:
    tokenizer, name = learning.tokenizer_at(step), brief(shown)
    if (token := tokenizer.id_of(shown)) is None:
        last = learning.tokenizer.id_of(shown)
        if last is not None and learning.step_of(last) > step:
            return [
                msg(
                    "{token} is not made until merge {merge:,}.",
                    token=name,
                    merge=learning.step_of(last),
                )
            ]
        return [msg("{token} is not in the vocabulary at this step.", token=name)]
    if (chance := tokenizer.probability(token)) is not None:
        return [
            msg(
                "{token} has id {id:,} and probability {chance:.3g}.",
                token=name,
                id=token,
                chance=chance,
            )
        ]
    if merge := learning.step_of(token):
        return [
            msg(
                "{token} has id {id:,}, and was made by merge {merge:,}.",
                token=name,
                id=token,
                merge=merge,
            )
        ]
    return [msg("{token} has id {id:,}, and is there from the start.", token=name, id=token)]
