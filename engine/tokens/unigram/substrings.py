"""The starting vocabulary: the substrings of the words, counted one length at a time."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from engine.core.kernels import inlined, kernel
from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.tokens.model import NO_TOKEN
from engine.tokens.shapes import Ids
from engine.tokens.unigram.candidates import Candidates
from engine.tokens.unigram.corpus import LONGEST_PART, Corpus, in_pieces
from engine.tokens.units import UNIT_LIMIT, distinct_units, looked_up, starts_from

MOST_LENGTH = 16
SPARE_SUBSTRINGS = 40_000  # beyond the vocabulary; more gave no fewer tokens on unseen text
FEW_SUBSTRINGS = 8_000  # those of a few paragraphs, on which the textbook’s rounds are the lesson
_PLACES_IN_A_PIECE = 500_000

# A table has one row for each substring of one length. It occurs at `places[FIRST:END]`.
Table = NDArray[np.int32]
PREFIX, LETTER, COUNT, FIRST, END = range(5)


def is_small(corpus: Corpus, most_substrings: int = SPARE_SUBSTRINGS) -> bool:
    parts = np.diff(corpus.starts)
    return bool((parts * (parts + 1) // 2).sum() <= most_substrings)


def starting_tokens(corpus: Corpus, vocab_size: int, progress: Progress) -> Candidates:
    """Without the substrings that occur once, unless the text is tiny or they are needed.

    If every rare word were a token, no best split would use pieces such as “th”. They would be
    removed first, and in the end rare words could only be spelled letter by letter.
    """
    most = vocab_size + SPARE_SUBSTRINGS
    if not is_small(corpus, FEW_SUBSTRINGS):
        repeated = count_substrings(corpus, most, progress, least_count=2)
        if len(repeated) > vocab_size:
            return repeated
    return count_substrings(corpus, most, progress)


def count_substrings(
    corpus: Corpus, most: int, progress: Progress, least_count: int = 1
) -> Candidates:
    """Every character, and the `most` commonest longer substrings; of equals, the first found."""
    most_length = LONGEST_PART if is_small(corpus) else MOST_LENGTH
    search = _Search(corpus, progress.silent())
    for length in range(1, most_length):
        progress.advance(length, most_length)
        if not search.lengthen(least_count):
            break
        counts = search.counts()[len(search.tables[0]) :]
        if len(counts) >= most:
            least_count = int(np.partition(counts, -most)[-most]) + 1
    found = search.candidates()
    # `least_count` is one more than the count at which the list is full.
    letters, is_longer = len(search.tables[0]), found.lengths > 1
    is_kept = ~is_longer | (found.counts >= least_count)
    tied = np.flatnonzero(is_longer & (found.counts == least_count - 1))
    is_kept[tied[: letters + most - np.count_nonzero(is_kept)]] = True
    return found.only(is_kept, progress.silent())[0]


class _Search:
    """Sorts the places of the text by what follows them, one character deeper each time."""

    def __init__(self, corpus: Corpus, progress: Progress) -> None:
        self.tables: list[Table] = []
        self._corpus, self._progress = corpus, progress
        self._places, self._longest = np.empty_like(corpus.letters), np.empty_like(corpus.letters)
        self._add(self._characters())

    def lengthen(self, least_count: int) -> bool:
        """Add the next length. A substring is no commoner than its prefix, so rare ones end."""
        found, prefixes = sum(map(len, self.tables)), self.tables[-1].copy()
        prefixes[:, PREFIX] = np.arange(found - len(prefixes), found)  # that of their extensions
        prefixes = prefixes.compress(prefixes[:, COUNT] >= least_count, axis=0)
        pieces = [prefixes[piece] for piece in _pieces_of(prefixes)]
        longer = run_pieces(partial(self._extend, least_count), pieces, self._progress)
        if not any(map(len, longer)):
            return False
        self._add(np.concatenate(longer))
        return True

    def counts(self) -> Ids:
        return np.concatenate([table[:, COUNT] for table in self.tables])

    def candidates(self) -> Candidates:
        sizes = [len(table) for table in self.tables]
        return Candidates(
            longest=self._longest,
            shorter=np.concatenate([table[:, PREFIX] for table in self.tables]),
            lengths=np.repeat(np.arange(1, len(sizes) + 1, dtype=np.int32), sizes),
            counts=self.counts().astype(np.float64),
            examples=np.concatenate([self._places[table[:, FIRST]] for table in self.tables]),
        )

    def _characters(self) -> Table:
        letters, weights = self._corpus.letters, self._corpus.weights
        pieces = range(0, len(letters), _PLACES_IN_A_PIECE)
        used, slots = distinct_units(letters), np.empty(UNIT_LIMIT, np.int32)
        slots[used] = np.arange(len(used))
        sizes, counts = np.zeros(len(used), np.int64), np.zeros(len(used))
        for start in pieces:
            self._progress.check()
            piece = slice(start, start + _PLACES_IN_A_PIECE)
            rows = looked_up(slots, letters[piece])
            sizes += np.bincount(rows, minlength=len(used))
            counts += np.bincount(rows, weights[piece], len(used))
        starts = starts_from(sizes)
        slots[used] = starts[:-1]
        for start in pieces:
            self._progress.check()
            _sort_by_letter(letters[start : start + _PLACES_IN_A_PIECE], start, slots, self._places)
        columns = np.full(len(used), NO_TOKEN), used, counts, starts[:-1], starts[1:]
        return np.column_stack(columns).astype(np.int32)

    def _add(self, table: Table) -> None:
        found = sum(map(len, self.tables))
        self.tables.append(table)

        def mark(rows: slice) -> None:
            _mark_places(table[rows], found + rows.start, self._places, self._longest)

        run_pieces(mark, _pieces_of(table), self._progress)

    def _extend(self, least_count: int, prefixes: Table) -> Table:
        corpus = self._corpus
        sizes = prefixes[:, END] - prefixes[:, FIRST]
        longer = np.empty((np.minimum(sizes, UNIT_LIMIT).sum(), 5), np.int32)
        made = _extend_all(
            (corpus.letters, corpus.weights, corpus.room),
            self._places,
            prefixes,
            len(self.tables),
            np.empty(UNIT_LIMIT, np.int32),
            np.empty(sizes.max(), np.int32),
            longer,
        )
        longer = longer[:made].compress(longer[:made, COUNT] >= least_count, axis=0)
        keys = longer[:, PREFIX].astype(np.int64) << 21 | longer[:, LETTER]
        return longer.take(np.argsort(keys, kind="stable"), axis=0)  # which is quick on runs


def _pieces_of(table: Table) -> list[slice]:
    return in_pieces(starts_from(table[:, END] - table[:, FIRST]))


_Text = tuple[Ids, Ids, NDArray[np.uint8]]  # a corpus's letters, weights and room


@kernel
def _sort_by_letter(letters: Ids, first_place: int, slots: Ids, places: Ids) -> None:
    for index in range(len(letters)):
        places[slots[letters[index]]] = first_place + index
        slots[letters[index]] += 1


@kernel
def _extend_all(
    text: _Text, places: Ids, prefixes: Table, length: int, rows: Ids, spare: Ids, longer: Table
) -> int:
    """Fills `longer` with each prefix plus each letter that follows it, and gives how many."""
    made = 0
    for prefix in prefixes:
        occurrences = places[prefix[FIRST] : prefix[END]]
        followers = longer[made:]
        count = _count_followers(text, occurrences, length, rows, followers)
        first = prefix[FIRST]
        for follower in followers[:count]:
            size = follower[END]
            follower[PREFIX], follower[FIRST], follower[END] = prefix[PREFIX], first, first
            first += size
        _sort_by_follower(text, places, prefix, length, rows, spare, followers)
        made += count
    return made


@inlined
def _count_followers(text: _Text, occurrences: Ids, length: int, rows: Ids, table: Table) -> int:
    """Gives each letter a row, with its count, and in END its number of places."""
    letters, weights, room = text
    made = 0
    for place in occurrences:
        if room[place] > length:
            letter = letters[place + length]
            # `rows` is never cleared, so an entry may be left from another prefix, or be anything.
            if not 0 <= rows[letter] < made or table[rows[letter], LETTER] != letter:
                rows[letter] = made
                table[made, LETTER], table[made, COUNT], table[made, END] = letter, 0, 0
                made += 1
            table[rows[letter], COUNT] += weights[place]
            table[rows[letter], END] += 1
    return made


@inlined
def _sort_by_follower(
    text: _Text, places: Ids, prefix: Ids, length: int, rows: Ids, spare: Ids, table: Table
) -> None:
    """Places where the word ends go last, so that the prefix's range keeps all its occurrences."""
    letters, _, room = text
    first, end = prefix[FIRST], prefix[END]
    for index in range(end - first):
        spare[index] = places[first + index]
    for place in spare[: end - first]:
        if room[place] > length:
            row = rows[letters[place + length]]
            places[table[row, END]] = place
            table[row, END] += 1
        else:
            end -= 1
            places[end] = place


@kernel
def _mark_places(table: Table, first_number: int, places: Ids, longest: Ids) -> None:
    for row in range(len(table)):
        for index in range(table[row, FIRST], table[row, END]):
            longest[places[index]] = first_number + row
