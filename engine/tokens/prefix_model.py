"""Applies WordPiece: takes the longest known prefix, again and again."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.kernels import kernel
from engine.core.messages import counted, msg
from engine.core.progress import Progress
from engine.tokens.explanation import brief
from engine.tokens.merge_model import MergeModel
from engine.tokens.model import NO_TOKEN, Model, WordStep, spans_of
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.trie import ROOT, Nodes, Trie, child_of, longest_token
from engine.tokens.units import CONTINUES, Units, places_of, show_rows
from engine.tokens.vocabulary import Vocabulary
from engine.tokens.words import Words

_TOKENS_A_PIECE = 10_000
_NO_PREFIX = -2


@dataclass(frozen=True, eq=False)
class PrefixModel(Model):
    vocabulary: Vocabulary
    unknown_ids: tuple[int, ...]  # one, or one for the start of a word and one for elsewhere
    trie: Trie  # may hold later tokens than `vocabulary` does
    # BERT's rule: a word longer than this, or with an unknown character, is one unknown token.
    longest_word: int | None = None
    learned: MergeModel | None = None  # the merges that made the tokens, if they are known

    kind = "wordpiece"
    pseudocode = (
        (0, msg("for each word of the text:")),
        (1, msg("while some of the word is left:")),
        (2, msg("try all that is left")),
        (2, msg("if unknown, drop its last letter")),
        (2, msg("if known, take it as a token")),
    )

    @classmethod
    def of(
        cls, vocabulary: Vocabulary, unknown_ids: tuple[int, ...], longest_word: int | None = None
    ) -> "PrefixModel":
        return cls(vocabulary, unknown_ids, Trie(vocabulary), longest_word)

    def as_learned(self, learned: MergeModel) -> "PrefixModel":
        """With only the tokens that these merges had made."""
        return replace(self, vocabulary=learned.vocabulary, learned=learned)

    def parents(self, token: int) -> tuple[int, int] | None:
        return self.learned.parents(token) if self.learned else None

    def split(self, words: Words, progress: Progress | None = None) -> Ids:
        tokens = self._prefixes(words.units, words.starts, progress)
        if self.longest_word is not None:
            failures = np.searchsorted(words.starts, np.flatnonzero(tokens == _NO_PREFIX), "right")
            too_long = np.flatnonzero(np.diff(words.starts) > self.longest_word)
            lost = np.union1d(failures - 1, too_long)
            tokens[places_of(words.starts, lost)[0]] = NO_TOKEN
            tokens[words.starts[lost]] = _NO_PREFIX
        return self._with_unknown_ids(tokens, words.starts)

    def steps(self, word: Units) -> list[WordStep]:
        bounds = np.array([0, len(word)], np.int64)
        prefixes = self._prefixes(word, bounds, None)
        spans = spans_of(self._with_unknown_ids(prefixes.copy(), bounds))
        if self.longest_word is not None and len(word) > self.longest_word:
            return [self._lost(len(word))]
        steps = []
        for number, (start, end, token) in enumerate(spans):
            is_known = bool(prefixes[start] != _NO_PREFIX)
            tries = shown_prefixes(word, start)
            for stop in range(len(word), end, -1):
                steps.append(missed_step(tries[stop - start - 1], start, stop, spans[:number]))
            if not is_known and self.longest_word is not None:
                return [*steps, self._lost(len(word))]
            taken = tries[end - start - 1]
            steps.append(taking_step(taken, token, is_known, len(word) - end, spans[: number + 1]))
        return steps

    def _prefixes(self, units: Units, starts: Offsets, progress: Progress | None) -> Ids:
        tokens = np.full(len(units), NO_TOKEN, np.int32)
        nodes, word, at = self.trie.nodes, 0, 0
        while at < len(units):
            if progress:
                progress.advance(at, len(units))
            word, at = _take_prefixes(units, starts, nodes, len(self.vocabulary), tokens, word, at)
        return tokens

    def _with_unknown_ids(self, tokens: Ids, starts: Offsets) -> Ids:
        firsts = starts[:-1]
        tokens[firsts[tokens[firsts] == _NO_PREFIX]] = self.unknown_ids[0]
        tokens[tokens == _NO_PREFIX] = self.unknown_ids[-1]
        return tokens

    def _lost(self, length: int) -> WordStep:
        caption = msg("This tokenizer cannot split the word, so all of it is one unknown token.")
        formula = (msg("characters = {n}", n=length), msg("tokens = {n}", n=1))
        return WordStep(caption, (3,), formula, ((0, length, self.unknown_ids[0]),))


def shown_prefixes(word: Units, start: int) -> list[str]:
    """Each prefix of what is left of the word, the shortest first."""
    rest = np.insert(word[start:], 0, CONTINUES) if start else word
    lengths = np.arange(2 if start else 1, len(rest) + 1)
    rows = np.concatenate([rest[:length] for length in lengths])
    return [brief(shown) for shown in show_rows(rows, np.append(0, np.cumsum(lengths)))]


def missed_step(
    prefix: str, start: int, end: int, spans: tuple[tuple[int, int, int], ...]
) -> WordStep:
    caption = msg(
        "{prefix}, characters {first} to {last}, is not a token, so the last one is dropped.",
        prefix=prefix,
        first=start + 1,
        last=end,
    )
    formula = (msg("look up {prefix}", prefix=prefix), msg("→ not in the vocabulary"))
    return WordStep(caption, (2, 3), formula, spans, trying=(start, end))


def taking_step(
    prefix: str, token: int, is_known: bool, left: int, spans: tuple[tuple[int, int, int], ...]
) -> WordStep:
    rest = counted("{n} character is left", "{n} characters are left", n=left)
    if is_known:
        caption = msg(
            "{prefix} is token {id}, so it is taken; {rest}.", prefix=prefix, id=token, rest=rest
        )
    else:
        caption = msg("{prefix} becomes the unknown token; {rest}.", prefix=prefix, rest=rest)
    formula = (msg("look up {prefix}", prefix=prefix), msg("→ token {id}", id=token))
    lines = (4,) if is_known else (3,)
    return WordStep(caption, lines, formula, spans, trying=spans[-1][:2], found=is_known)


@kernel
def _take_prefixes(
    units: Units, starts: Offsets, nodes: Nodes, known: int, tokens: Ids, word: int, at: int
) -> tuple[int, int]:
    """Walking down the trie finds the prefix at which shrinking it would stop."""
    continuing = child_of(nodes, ROOT, CONTINUES)
    for _ in range(_TOKENS_A_PIECE):
        position = ROOT if at == starts[word] else continuing
        token, end = longest_token(nodes, position, known, units, at, starts[word + 1])
        tokens[at], at = _NO_PREFIX if token == NO_TOKEN else token, end
        word += at == starts[word + 1]
        if at == len(units):
            break
    return word, at
