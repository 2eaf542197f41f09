"""The window's choice of method, in which the size of the vocabulary can be left to the text."""

from typing import Annotated, Any, Self

from pydantic import Field, create_model

from engine.core.messages import msg
from engine.core.methods import MethodChoice
from engine.core.parameters import Ask, Parameters
from engine.tokens.parameters import METHODS, MOST_TOKENS

_Size = Annotated[
    int | None,
    Field(ge=1, le=MOST_TOKENS),
    Ask(
        msg("Tokens"),
        msg("The size of the vocabulary, single characters included. Auto suits it to the text."),
        when_none=msg("Auto"),
    ),
]
_USUAL_SIZE = 8000
_CHARACTERS_A_TOKEN = 2
_BYTES = 256


def _with_automatic_size(defaults: Parameters) -> Parameters:
    kind = type(defaults)
    return create_model(kind.__name__, __base__=kind, vocab_size=(_Size, None))()


class TokenChoice(MethodChoice):
    defaults = {name: _with_automatic_size(each) for name, each in METHODS.items()}  # noqa: RUF012
    titles = {"bpe": msg("BPE"), "wordpiece": msg("WordPiece"), "unigram": msg("Unigram")}  # noqa: RUF012

    method: str = "bpe"

    def with_method(self, method: str) -> Self:
        return super().with_method(method).with_settings(vocab_size=self.size)

    @property
    def size(self) -> int | None:
        return self.settings.get("vocab_size")

    def least_size(self, alphabet: int) -> int:
        """Roughly: WordPiece has most characters twice."""
        if self.settings.get("alphabet") == "bytes":
            return _BYTES
        return alphabet * (2 if self.method == "wordpiece" else 1) + 2

    def settings_for(self, variety: int, alphabet: int) -> dict[str, Any]:
        """Merging stops by itself on a short text, but Unigram must have something to remove.

        `variety` counts the characters of the distinct words.
        """
        least = self.least_size(alphabet)
        size = max(_USUAL_SIZE, -(-least * 3 // 2000) * 1000)
        if self.method == "unigram":
            size = min(size, alphabet + 2 + variety // _CHARACTERS_A_TOKEN)
        return {"vocab_size": size, **self.settings}
