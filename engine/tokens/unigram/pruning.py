"""The rounds of Unigram: judge every token, and remove those that are missed least."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.tokens.model import NO_TOKEN
from engine.tokens.parameters import UnigramParameters
from engine.tokens.shapes import Ids
from engine.tokens.unigram.candidates import Candidates
from engine.tokens.unigram.corpus import LONGEST_PART, Corpus, in_pieces
from engine.tokens.unigram.lattice import (
    Floats,
    Lattice,
    add_expected_counts,
    add_losses,
    longest_splits,
    room_for_ways,
)

LEAST_EXPECTED_COUNT = 2.0**-7  # or EM would make a character impossible
_BOOST = 1e4  # for each character: every split of a word gains alike, and none underflows


@dataclass(frozen=True, eq=False)
class Verdict:
    """One vocabulary, judged. Arrays follow the numbers of its `Candidates`."""

    numbers: Ids  # that they had at the start
    counts: Floats
    losses: Floats
    ranking: Ids  # the first to go comes first
    removed: int
    log_likelihood: float
    tokens: float  # that the text is split into


def planned_sizes(start: int, least: int, share: float) -> list[int]:
    sizes = [start]
    while sizes[-1] > least:
        sizes.append(max(least, sizes[-1] - max(1, int(round(sizes[-1] * share, 6)))))
    return sizes


def prune(
    corpus: Corpus,
    candidates: Candidates,
    sizes: list[int],
    parameters: UnigramParameters,
    progress: Progress,
) -> Iterator[Verdict]:
    numbers, by_rarity = np.arange(len(candidates), dtype=np.int32), None
    for step, size in enumerate(sizes):
        progress.advance(step, len(sizes))
        if parameters.em:
            expected = _expected_counts(corpus, candidates, progress.silent())
            candidates = replace(candidates, counts=np.maximum(expected, LEAST_EXPECTED_COUNT))
        if parameters.em or by_rarity is None:  # only EM changes the counts
            by_rarity = (
                size - 1 - np.argsort(candidates.counts[::-1], kind="stable").astype(np.int32)
            )
        lattice = candidates.lattice()
        losses, uses = _losses_and_uses(corpus, lattice, progress.silent())
        ranking = _rank(losses, by_rarity)
        removed = size - sizes[min(step + 1, len(sizes) - 1)]
        log_likelihood = float((uses * lattice.log_probabilities).sum())
        if parameters.split == "longest":
            uses = _longest_prefix_uses(corpus, lattice, progress.silent())
        yield Verdict(
            numbers, candidates.counts, losses, ranking, removed, log_likelihood, uses.sum()
        )
        if removed:
            is_kept = np.ones(size, np.bool_)
            is_kept[ranking[:removed]] = False
            candidates, new_numbers = candidates.only(is_kept, progress.silent())
            numbers = numbers.compress(is_kept)
            by_rarity = new_numbers.take(by_rarity.compress(is_kept.take(by_rarity)))


def _rank(losses: Floats, by_rarity: Ids) -> Ids:
    """Of equal losses the rarer goes first, then the longer, then the later by code point.

    Most tokens are in no best split, and those need no sorting.
    """
    is_missed = (losses > 0).take(by_rarity)
    missed = by_rarity.compress(is_missed)
    by_loss = missed.take(np.argsort(losses.take(missed), kind="stable"))
    return np.concatenate([by_rarity.compress(~is_missed), by_loss])


def _losses_and_uses(corpus: Corpus, lattice: Lattice, progress: Progress) -> tuple[Floats, Floats]:
    def add(start: int, stop: int, sums: Floats) -> None:
        ways, detours = room_for_ways(LONGEST_PART), room_for_ways(LONGEST_PART)
        add_losses(lattice, corpus.weights, start, stop, ways, detours, sums[0], sums[1])

    losses, uses = _add_up(add, corpus, (2, len(lattice.lengths)), progress)
    losses[lattice.lengths == 1] = np.inf
    return losses, uses


def _longest_prefix_uses(corpus: Corpus, lattice: Lattice, progress: Progress) -> Floats:
    def add(start: int, stop: int, sums: Floats) -> None:
        tokens = np.full(stop - start, NO_TOKEN, np.int32)
        longest_splits(lattice._replace(longest=lattice.longest[start:stop]), tokens)
        firsts = np.flatnonzero(tokens != NO_TOKEN)
        np.add.at(sums, tokens[firsts], corpus.weights[start + firsts].astype(np.float64))

    return _add_up(add, corpus, (len(lattice.lengths),), progress)


def _expected_counts(corpus: Corpus, candidates: Candidates, progress: Progress) -> Floats:
    lattice = candidates.lattice()
    boosted = np.exp(lattice.log_probabilities) * _BOOST**candidates.lengths

    def add(start: int, stop: int, sums: Floats) -> None:
        before, after = np.empty((2, LONGEST_PART + 1))
        add_expected_counts(lattice, boosted, corpus.weights, start, stop, before, after, sums)

    return _add_up(add, corpus, (len(candidates),), progress)


def _add_up(
    add: Callable[[int, int, Floats], None],
    corpus: Corpus,
    shape: tuple[int, ...],
    progress: Progress,
) -> Floats:
    """Each thread adds its pieces of the corpus into sums of its own."""
    sums: dict[int, Floats] = {}

    def work(parts: slice) -> None:
        thread = threading.get_ident()
        if thread not in sums:
            sums[thread] = np.zeros(shape)
        add(int(corpus.starts[parts.start]), int(corpus.starts[parts.stop]), sums[thread])

    run_pieces(work, in_pieces(corpus.starts), progress)
    total, *others = sums.values()
    for other in others:
        total += other
    return total
