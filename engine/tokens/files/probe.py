"""Asks the `tokenizers` library which words a file's model would be given.

The library does not run a normaliser or pre-tokenizer alone. So they get a stand-in model whose
ids are the bytes of each word, with the last one marked.
"""

from collections.abc import Mapping
from typing import Any

import tokenizers

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.tokens.files.guard import Rules, first_clause
from engine.tokens.files.letters import LETTERS
from engine.tokens.shapes import Ids

LAST_BYTE = 256  # added to the byte that ends a word
FIRST_ADDED = 512  # the i-th added token is FIRST_ADDED + i

_SUFFIX = "</w>"
_STAND_IN = {
    "type": "BPE",
    "byte_level": True,
    "end_of_word_suffix": _SUFFIX,
    "vocab": {
        name: token
        for token, name in enumerate([*LETTERS, *(letter + _SUFFIX for letter in LETTERS)])
    },
    "merges": [],
}


class Probe:
    def __init__(self, document: Mapping[str, Any], separator: str | None = None) -> None:
        """A separator is one more added token, so the text on each side is treated alone."""
        added = list(document["added_tokens"])
        if separator:
            added.append(tokenizers.AddedToken(separator, special=True).__getstate__())
        probing = {
            **document,
            **dict.fromkeys(
                ("post_processor", "decoder", "padding", "truncation", "role_to_token")
            ),
            "added_tokens": [{**each, "id": FIRST_ADDED + n} for n, each in enumerate(added)],
            "model": _STAND_IN,
        }
        self._rules = Rules(probing)
        self.misread = self._rules.misnumbered

    def codes(self, text: str, progress: Progress | None = None) -> Ids:
        try:
            return self._rules.encode(text, progress)
        except StepglassError:
            raise
        except ValueError as error:
            raise StepglassError(
                msg(
                    "The tokenizer’s “normalizer” or “pre_tokenizer” fails on this text: {why}. "
                    "Choose another tokenizer or text.",
                    why=first_clause(error),
                )
            ) from error
