"""Forgiving search: beginnings of words in any order, slips, and the wrong keyboard layout."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

_LATIN_KEYS, _RUSSIAN_KEYS = (
    "qwertyuiop[]asdfghjkl;'zxcvbnm,.`",
    "йцукенгшщзхъфывапролджэячсмитьбюё",
)
_OTHER_LAYOUT = str.maketrans(_LATIN_KEYS + _RUSSIAN_KEYS, _RUSSIAN_KEYS + _LATIN_KEYS)

_WHOLE, _BEGINNING, _INSIDE, _SLIP, _IN_TEXT = 1.0, 0.9, 0.55, 0.6, 0.3
_OF_HINTS = 0.7
_LEAST_LIKENESS = 0.8
_MOST_WORDS, _MOST_LETTERS = 8, 30


@dataclass(frozen=True)
class Searchable:
    names: tuple[str, ...]  # its title in each language
    hints: tuple[str, ...] = ()  # where it is, and what else it is called
    texts: tuple[str, ...] = ()  # prose, in which no slip is forgiven


def ranked(query: str, items: Sequence[Searchable]) -> list[int]:
    """The positions of those that match, the best first. Equals keep their order."""
    for typed in (query, query.lower().translate(_OTHER_LAYOUT)):
        wanted = [each[:_MOST_LETTERS] for each in _words(typed)[:_MOST_WORDS]]
        scores = [_score(wanted, each) for each in items]
        if found := [place for place, score in enumerate(scores) if score]:
            return sorted(found, key=lambda place: -scores[place])
    return []


def _score(wanted: Sequence[str], item: Searchable) -> float:
    if not wanted:
        return 1
    scores = [_score_word(word, item) for word in wanted]
    # Of two titles with the same words, the one that has little else is meant.
    covered = max(
        sum(any(word.startswith(each) for each in wanted) for word in words) / max(len(words), 1)
        for words in map(_words, item.names)
    )
    return sum(scores) / len(scores) + covered / 10 if all(scores) else 0


def _score_word(word: str, item: Searchable) -> float:
    in_names, in_hints = (
        max((_likeness(word, each) for text in texts for each in _words(text)), default=0)
        for texts in (item.names, item.hints)
    )
    is_in_text = len(word) > 2 and any(f" {word}" in _spaced(each) for each in item.texts)
    return max(in_names, _OF_HINTS * in_hints, _IN_TEXT * is_in_text)


@lru_cache(maxsize=20_000)
def _likeness(typed: str, word: str) -> float:
    if word.startswith(typed):
        return _WHOLE if word == typed else _BEGINNING
    if len(typed) > 2 and typed in word:
        return _INSIDE
    if len(typed) < 4 or len(set(typed) - set(word)) > 2:
        return 0
    if sorted(typed) == sorted(word[: len(typed)]) and typed[0] == word[0]:
        return _SLIP * _LEAST_LIKENESS  # letters that changed places
    beginnings = {word[: len(typed) + more] for more in (-1, 0, 1)}
    likeness = max(SequenceMatcher(None, typed, each).ratio() for each in beginnings)
    return _SLIP * likeness if likeness >= _LEAST_LIKENESS else 0


@lru_cache(maxsize=2000)
def _words(text: str) -> tuple[str, ...]:
    """Without case or accents, so that ё is е."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return tuple(re.findall(r"[^\W_]+", bare))


@lru_cache(maxsize=500)
def _spaced(text: str) -> str:
    return " " + " ".join(_words(text))
