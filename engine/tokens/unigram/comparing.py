"""Where the best split and the longest prefix disagree."""

import numpy as np

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.tokens.pieces import pieces_of
from engine.tokens.shapes import Ids
from engine.tokens.tokenizer import Tokenizer
from engine.tokens.unigram.model import UnigramModel
from engine.tokens.units import places_of, show_rows
from engine.tokens.words import Words

Difference = tuple[str, int, list[str], list[str]]  # word, count, best split, longest prefixes


def differences(
    tokenizer: Tokenizer, text: str, most: int = 200, progress: Progress | None = None
) -> tuple[int, list[Difference]]:
    """How many distinct words are split differently, and the commonest of them, as shown."""
    model = tokenizer.model
    if not isinstance(model, UnigramModel):
        raise StepglassError(msg("Only Unigram has a best split. Choose a Unigram tokenizer."))
    words = tokenizer.splitter.split(text, progress)
    best = model.splitting_by("best").split(words, progress)
    longest = model.splitting_by("longest").split(words, progress)
    differing = np.unique(
        np.searchsorted(words.starts, np.flatnonzero(best != longest), "right") - 1
    )
    if not len(differing):
        return 0, []

    chosen = differing[np.argsort(-words.counts[differing], kind="stable")[:most]]
    places, starts = places_of(words.starts, chosen)
    each_once = np.arange(len(chosen), dtype=np.int32)
    few = Words(words.units[places], starts, words.counts[chosen], each_once, each_once)
    rows = zip(
        show_rows(few.units, starts),
        few.counts.tolist(),
        _shown_by_word(model, few, best[places]),
        _shown_by_word(model, few, longest[places]),
        strict=True,
    )
    return len(differing), list(rows)


def _shown_by_word(model: UnigramModel, words: Words, tokens: Ids) -> list[list[str]]:
    pieces = pieces_of(model, words, tokens)
    rows: list[list[str]] = [[] for _ in range(len(words))]
    for word, shown in zip(pieces.words.tolist(), pieces.shown, strict=True):
        rows[word].append(shown)
    return rows
