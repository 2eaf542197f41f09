"""Cuts a text into words as a tokenizer.json says, asking the library once for each chunk."""

import unicodedata
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.tokens.files.chunks import number_rows, words_in_order
from engine.tokens.files.cuts import character_flags, has_gpt2_words
from engine.tokens.files.probe import FIRST_ADDED, LAST_BYTE, Probe
from engine.tokens.scanning import Rule, scan
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.units import (
    CONTINUES,
    FIRST_BYTE,
    Units,
    flattened,
    places_of,
    starts_from,
    text_of,
    units_of,
)
from engine.tokens.words import ByteSplitter, Splitter, Words

_SEPARATOR = "\x1f"
_CHARACTERS_A_PIECE = 1 << 16
_MOST_ADDED_TO_SEARCH = 300  # each is looked for in the whole text


def byte_units(data: bytes) -> Units:
    return np.frombuffer(data, np.uint8).astype(np.int32) + FIRST_BYTE


def _python_knows_all(units: Units) -> bool:
    """The library's Unicode may be newer, and take for a letter what our scanner does not."""
    characters = units_of((units - FIRST_BYTE).astype(np.uint8).tobytes().decode())
    present = np.flatnonzero(np.bincount(characters)).tolist()
    return all(unicodedata.category(chr(code)) != "Cn" for code in present)


class FileSplitter(Splitter):
    """An added token is a word in the other alphabet: bytes among characters, and the reverse.

    So it is shown like any word, but no word that merely has the same letters is taken for it.
    """

    def __init__(self, document: Mapping[str, Any]) -> None:
        self._document = document
        self.as_bytes = bool(document["model"].get("byte_level"))
        has_few_added = len(document["added_tokens"]) <= _MOST_ADDED_TO_SEARCH
        self._is_gpt2 = self.as_bytes and has_few_added and has_gpt2_words(document)
        self.probe = Probe(document)
        self._flags = character_flags(document, self.probe)
        self._contents = [each["content"] for each in document["added_tokens"]]
        self.added = [
            units_of(content) if self.as_bytes else byte_units(content.encode())
            for content in self._contents
        ]
        self._added_units, self._added_starts = flattened(self.added)

    def split(self, text: str, progress: Progress | None = None) -> Words:
        if self._is_gpt2 and not any(content in text for content in self._contents):
            scanned = ByteSplitter().split(text, progress)
            if _python_knows_all(scanned.units):
                return scanned
        starts, kinds, codes, first_codes = self._chunks(text, progress or Progress())
        bounds = np.append(0, np.flatnonzero(codes >= LAST_BYTE) + 1)
        words, firsts = number_rows(codes, bounds)
        places, word_starts = places_of(bounds, firsts)
        units, word_starts, lengths = self._spelled(codes[places], word_starts)
        first_words = np.searchsorted(bounds, first_codes)
        order, offsets = words_in_order(starts, kinds, first_words, words, lengths)
        return Words(units, word_starts, np.bincount(order, minlength=len(firsts)), order, offsets)

    def join(self, units: Units, starts: Offsets) -> str:
        """Undoes only the mark for a space. `FileTokenizer.decode` runs the file's decoder."""
        mark = (self._document["piece_normalizer"] or {}).get("replacement", " ")
        data = text_of(units[units != CONTINUES]).encode("utf-8", "surrogateescape")
        return data.decode("utf-8", "replace").replace(mark, " ")

    @cached_property
    def _separating_probe(self) -> Probe:
        return Probe(self._document, _SEPARATOR)

    def _chunks(self, text: str, progress: Progress) -> tuple[Offsets, Ids, Ids, Offsets]:
        """Each chunk's start and kind; the probe's codes for all kinds, and each kind's first."""
        chunks = Words(*scan(text, Rule.CHUNKS, progress, self._flags))
        if len(chunks.order) < 2 or any(_SEPARATOR in each for each in (text, *self._contents)):
            codes = self.probe.codes(text, progress)
            return np.array([0, len(text)]), np.zeros(1, np.int32), codes, np.array([0, len(codes)])
        probe, separator = self._separating_probe, FIRST_ADDED + len(self.added)

        def ask(span: tuple[int, int]) -> Ids:
            own = chunks.starts[span[0] : span[1] + 1]
            apart = np.insert(chunks.units[own[0] : own[-1]], own[1:] - own[0], ord(_SEPARATOR))
            return probe.codes(apart.tobytes().decode("utf-32-le"), progress)

        wanted = np.append(np.arange(0, total := len(chunks.units), _CHARACTERS_A_PIECE), total)
        spans = list(pairwise(np.unique(np.searchsorted(chunks.starts, wanted)).tolist()))
        codes = np.concatenate(run_pieces(ask, spans, progress))
        is_separator = codes == separator
        ends = np.flatnonzero(is_separator) - np.arange(len(chunks))
        starts = np.append(chunks.offsets, len(text))
        return starts, chunks.order, codes[~is_separator], np.append(0, ends)

    def _spelled(self, codes: Ids, starts: Offsets) -> tuple[Units, Offsets, Offsets]:
        """The words' units and starts, and their lengths in characters."""
        added = codes[starts[:-1]] - FIRST_ADDED
        is_added = added >= 0
        data = codes.astype(np.uint8)
        data[starts[:-1][is_added]] = 0
        lengths = np.add.reduceat((data & 0xC0) != 0x80, starts[:-1], dtype=np.int64)
        if self.as_bytes:
            units = byte_units(data.tobytes())
        else:
            units, starts = units_of(data.tobytes().decode()), starts_from(lengths)
        if is_added.any():
            lengths[is_added] = [len(self._contents[number]) for number in added[is_added]]
            rows = np.where(is_added, len(added) + added, np.arange(len(added)))
            places, starts = places_of(
                np.append(starts[:-1], len(units) + self._added_starts), rows
            )
            units = np.append(units, self._added_units)[places]
        return units, starts, lengths
