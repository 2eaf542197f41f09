"""Trains BPE or WordPiece, and holds the run."""

from dataclasses import dataclass

import numpy as np

from engine.core.errors import StepglassError
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.tokens import merge_wording
from engine.tokens.alphabet import Alphabet, byte_vocabulary, character_vocabulary
from engine.tokens.learning import Learning, words_to_learn_from
from engine.tokens.merge_model import MergeModel
from engine.tokens.merging import History, learn_merges
from engine.tokens.model import Model
from engine.tokens.parameters import BpeParameters, MergeParameters
from engine.tokens.prefix_model import PrefixModel
from engine.tokens.ranking import LONGEST_TOKEN, NO_SEED
from engine.tokens.shapes import LearnStep, Pair
from engine.tokens.units import CONTINUES, starts_from
from engine.tokens.vocabulary import Vocabulary
from engine.tokens.words import ByteSplitter, SpaceSplitter, Words

MOST_UNITS = 25_000_000  # in the distinct words, each counted once


@dataclass(frozen=True, eq=False)
class MergeLearning(Learning):
    parameters: MergeParameters
    history: History
    merged: MergeModel
    prefixes: PrefixModel | None  # WordPiece is applied in another way than it is learned

    def learning_model_at(self, step: int) -> MergeModel:
        return self.merged.after(step)

    def model_at(self, step: int) -> Model:
        merged = self.learning_model_at(step)
        return self.prefixes.as_learned(merged) if self.prefixes else merged

    def step_of(self, token: int) -> int:
        return max(0, int(token - self.sizes[0]) + 1)

    def made_at(self, step: int) -> int:
        return int(self.sizes[step]) - 1 if step else -1

    def count_at(self, step: int) -> int:
        return int(self.history.leaders["count"][step - 1, 0]) if step else 0

    def frame(self, step: int) -> LearnStep:
        step = range(len(self))[step]
        if step == 0:
            words = len(self.words.order)
            tokens = round(self.tokens_per_word[0] * words)
            return merge_wording.opening(int(self.sizes[0]), tokens, words)
        ties, fused, *_ = self.history.outcomes[step - 1].tolist()
        tied = ties + 1 if ties else 0
        leaders = tuple(
            Pair(left, right, count, lefts, rights, self._score(count, lefts, rights), rank < tied)
            for rank, (left, right, count, lefts, rights) in enumerate(
                self.history.leaders[step - 1].tolist()
            )
            if count
        )
        made, shown = self.made_at(step), self.merged.vocabulary.shown
        names = shown(leaders[0].left), shown(leaders[0].right), shown(made)
        caption, formula = merge_wording.merge(self.method, step, leaders[0], names, ties, fused)
        return LearnStep(caption, (2, 3, 4), formula, made, leaders, ties)

    def _score(self, count: int, lefts: int, rights: int) -> float:
        return count / (lefts * rights) if self.prefixes else float(count)


def train_merges(
    text: str, method: str, parameters: MergeParameters, progress: Progress
) -> MergeLearning:
    is_wordpiece = method == "wordpiece"
    on_bytes = isinstance(parameters, BpeParameters) and parameters.alphabet == "bytes"
    splitter = ByteSplitter() if on_bytes else SpaceSplitter(marked=not is_wordpiece)
    words = words_to_learn_from(text, splitter, progress)
    _check_size(words)
    progress.begin(msg("Merging pairs"))
    singles = byte_vocabulary() if on_bytes else character_vocabulary(words, is_wordpiece)
    unknown_ids = () if on_bytes else (0, 1) if is_wordpiece else (0,)
    alphabet = Alphabet.of(singles, unknown_ids)
    history, was_limited = learn_merges(
        words,
        alphabet.ids(words),
        len(singles),
        max(0, parameters.vocab_size - len(singles)),
        is_wordpiece,
        parameters.seed if parameters.ties == "draw" else NO_SEED,
        progress,
    )
    progress.check()
    vocabulary = _with_merged_tokens(singles, words, history, is_wordpiece)
    sizes = np.arange(len(singles), len(vocabulary) + 1)
    winners = history.leaders[:, 0]
    merges = np.column_stack([winners["left"], winners["right"], sizes[:-1]])
    tokens = np.diff(words.starts) @ words.counts - starts_from(history.outcomes["fused"])
    return MergeLearning(
        text,
        method,
        parameters,
        splitter,
        words,
        _notes(parameters.vocab_size, len(singles), len(vocabulary), is_wordpiece, was_limited),
        merge_wording.pseudocode(method),
        sizes,
        tokens / len(words.order),
        history,
        MergeModel.of(vocabulary, merges, unknown_ids, alphabet),
        PrefixModel.of(vocabulary, unknown_ids) if is_wordpiece else None,
    )


def _check_size(words: Words) -> None:
    if len(words.units) > MOST_UNITS:
        raise StepglassError(
            msg(
                "The text’s different words add up to {length:,} characters or bytes, and the "
                "limit is {most:,}. Use a part of it.",
                length=len(words.units),
                most=MOST_UNITS,
            )
        )


def _with_merged_tokens(
    singles: Vocabulary, words: Words, history: History, is_wordpiece: bool
) -> Vocabulary:
    """Each new token is copied from a place where it was made."""
    firsts, lengths = history.outcomes["place"], history.outcomes["length"]
    starts = starts_from(lengths)
    units = words.units[np.repeat(firsts - starts[:-1], lengths) + np.arange(starts[-1])]
    if is_wordpiece:
        continues = words.starts[np.searchsorted(words.starts, firsts)] != firsts
        units = np.insert(units, starts[:-1][continues], CONTINUES)
        starts = starts_from(lengths + continues)
    first_units, first_starts = singles.spelled()
    return Vocabulary.flat(
        np.concatenate([first_units, units]),
        np.concatenate([first_starts[:-1], starts + len(first_units)]),
    )


def _notes(
    wanted: int, singles: int, size: int, is_wordpiece: bool, was_limited: bool
) -> tuple[Message, ...]:
    limit = msg("No token grows beyond {most} characters or bytes.", most=LONGEST_TOKEN)
    if wanted <= singles:
        reason = msg(
            "The alphabet alone takes {singles:,} tokens, so nothing is merged. "
            "Raise the number of tokens from {wanted:,} to more than that.",
            singles=singles,
            wanted=wanted,
        )
    elif size == wanted:
        reason = counted(
            "The vocabulary is full after {n:,} merge.",
            "The vocabulary is full after {n:,} merges.",
            n=size - singles,
        )
    elif was_limited:
        reason = msg("Stopped at {size:,} tokens: no other pair can be merged.", size=size)
    elif is_wordpiece:
        reason = msg("Stopped at {size:,} tokens: every word is one token.", size=size)
    else:
        reason = msg("Stopped at {size:,} tokens: no pair occurs twice.", size=size)
    return (reason, limit) if was_limited else (reason,)
