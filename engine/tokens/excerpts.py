"""Parts of a long text: what fits a view, a sentence to try, and the places of a token."""

import re
from dataclasses import dataclass

from engine.core.progress import Progress
from engine.tokens.learning import Learning

_FARTHEST_WORD_EDGE = 200  # without a space so near, a part starts or ends within a word
_SENTENCE = re.compile(r"\w[^.!?。！？\n\r]{19,}[.!?。！？]")
_LONGEST_SENTENCE = 70
_BEFORE, _AFTER = 12, 60
_SPACE = re.compile(r"\s")
_LAST_WORD = re.compile(r" ?\S*\Z")


def excerpt(text: str, start: int, length: int) -> str:
    """Widened to whole words, which then split as they do in the whole text."""
    before = _LAST_WORD.search(text[max(start - _FARTHEST_WORD_EDGE, 0) : start])
    if (
        before is not None
        and len(before[0]) < _FARTHEST_WORD_EDGE
        and not text[start : start + 1].isspace()
    ):
        start -= len(before[0])
    after = _SPACE.search(text, start + length, start + length + _FARTHEST_WORD_EDGE)
    return text[start : after.start() if after else start + length + _FARTHEST_WORD_EDGE]


def sentence_at(text: str, start: int) -> str:
    part = " ".join(excerpt(text, start, _LONGEST_SENTENCE // 2).split())
    return part[:_LONGEST_SENTENCE]


def typical_sentence(text: str) -> str:
    """From the middle, since a book opens with titles."""
    start = len(text) // 2 if len(text) > 5000 else 0
    found = (
        each[0]
        for each in _SENTENCE.finditer(text, start, start + 5000)
        if not text[max(each.start() - 1, 0)].isalnum() or not each.start()
    )
    return next(
        (each for each in found if len(each) <= _LONGEST_SENTENCE and not each[0].islower()),
        sentence_at(text, start),
    )


@dataclass(frozen=True)
class Uses:
    count: int
    offsets: list[int]  # of the first words that hold the token
    contexts: list[str]


def find_uses(learning: Learning, token: int, step: int, progress: Progress) -> Uses:
    count, offsets = learning.occurrences(token, step, progress=progress)
    text, starts = learning.text, offsets.tolist()
    contexts = [
        "…" * (each > _BEFORE) + " ".join(text[max(each - _BEFORE, 0) : each + _AFTER].split())
        for each in starts
    ]
    return Uses(count, starts, contexts)
