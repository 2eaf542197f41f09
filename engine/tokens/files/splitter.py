"""Cuts a text into words as a tokenizer.json says, asking the library once for each chunk."""

import unicodedata
from collections.abc import Mapping
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from engine.core.progress import Progress
from engine.core.threads import run_pieces
from engine.tokens.cutting import chunk_rule, gpt2_rule, whole_rule
from engine.tokens.files.chunks import ChunkWords, words_of_text
from engine.tokens.files.cuts import by_character, character_flags, has_gpt2_words
from engine.tokens.files.probe import FIRST_ADDED, LAST_BYTE, Probe
from engine.tokens.scanning import scan
from engine.tokens.shapes import Ids, Offsets
from engine.tokens.units import (
    CONTINUES,
    FIRST_BYTE,
    Units,
    distinct_units,
    flattened,
    lengths_in_characters,
    places_of,
    starts_from,
    text_of,
    units_of,
)
from engine.tokens.words import Splitter, Words

_SEPARATOR = "\x1f"
_CHARACTERS_A_PIECE = 1 << 16
_MOST_ADDED_TO_SEARCH = 300  # each is looked for in the whole text


def byte_units(data: bytes) -> Units:
    return np.frombuffer(data, np.uint8).astype(np.int32) + FIRST_BYTE


class FileSplitter(Splitter):
    """An added token is a word in the other alphabet: bytes among characters, and the reverse.

    So it is shown like any word, but no word that merely has the same letters is taken for it.
    """

    def __init__(self, document: Mapping[str, Any]) -> None:
        self._document = {**document, "model": None}  # which is large, and not needed
        self.as_bytes = bool(document["model"].get("byte_level"))
        has_few_added = len(document["added_tokens"]) <= _MOST_ADDED_TO_SEARCH
        self._is_gpt2 = self.as_bytes and has_few_added and has_gpt2_words(document)
        self.probe = Probe(document)
        self._rule = chunk_rule(character_flags(document, self.probe))
        self._by_character = by_character(document, self._rule.classes, self.probe)
        self._contents = [each["content"] for each in document["added_tokens"]]
        self.added = [
            units_of(content) if self.as_bytes else byte_units(content.encode())
            for content in self._contents
        ]
        self._added_units, self._added_starts = flattened(self.added)

    def split(self, text: str, progress: Progress | None = None) -> Words:
        if self._is_gpt2:
            scanned = Words(*scan(text, gpt2_rule(), progress))
            if self._is_scanned_right(text, set(text_of(distinct_units(scanned.units)))):
                return scanned.in_bytes()
        can_part = not any(_SEPARATOR in each for each in (text, *self._contents))
        chunks = Words(*scan(text, self._rule if can_part else whole_rule(), progress))
        ask = partial(self._ask, progress=progress or Progress())
        if self._by_character and can_part:
            found = self._by_character.words(chunks.units, chunks.starts, ask)
        else:
            found = ask(chunks.units, chunks.starts)
        return words_of_text(chunks, found, len(text))

    def join(self, units: Units, starts: Offsets) -> str:
        """Undoes only the mark for a space. `FileTokenizer.decode` runs the file's decoder."""
        mark = (self._document["piece_normalizer"] or {}).get("replacement", " ")
        data = text_of(units[units != CONTINUES]).encode("utf-8", "surrogateescape")
        return data.decode("utf-8", "replace").replace(mark, " ")

    def _is_scanned_right(self, text: str, characters: set[str]) -> bool:
        """The library's Unicode may be newer, and take for a letter what our scanner does not."""
        has_added = any(characters.issuperset(each) and each in text for each in self._contents)
        return not has_added and "Cn" not in map(unicodedata.category, characters)

    @cached_property
    def _separating_probe(self) -> Probe:
        return Probe(self._document, _SEPARATOR)

    def _ask(self, units: Units, starts: Offsets, progress: Progress) -> ChunkWords:
        """Asks the library for the words of these chunks."""
        if len(starts) <= 2:
            codes = self.probe.codes(text_of(units), progress)
            return self._spelled(codes, np.array([0, len(codes)])[: len(starts)])
        probe, separator = self._separating_probe, FIRST_ADDED + len(self.added)

        def ask(span: tuple[int, int]) -> Ids:
            own = starts[span[0] : span[1] + 1]
            apart = np.insert(units[own[0] : own[-1]], own[1:] - own[0], ord(_SEPARATOR))
            return probe.codes(text_of(apart), progress)

        wanted = np.append(np.arange(0, len(units), _CHARACTERS_A_PIECE), len(units))
        spans = list(pairwise(np.unique(np.searchsorted(starts, wanted)).tolist()))
        codes = np.concatenate(run_pieces(ask, spans, progress))
        is_separator = codes == separator
        ends = np.flatnonzero(is_separator) - np.arange(len(starts) - 1)
        return self._spelled(codes[~is_separator], np.append(0, ends))

    def _spelled(self, codes: Ids, first_codes: Offsets) -> ChunkWords:
        starts = np.append(0, np.flatnonzero(codes >= LAST_BYTE) + 1)
        firsts, added = np.searchsorted(starts, first_codes), codes[starts[:-1]] - FIRST_ADDED
        is_added = added >= 0
        data = codes.astype(np.uint8)
        data[starts[:-1][is_added]] = 0
        units = byte_units(data.tobytes())
        if not self.as_bytes:
            starts = starts_from(lengths_in_characters(units, starts))
            units = units_of(data.tobytes().decode())
        if is_added.any():
            rows = np.where(is_added, len(added) + added, np.arange(len(added)))
            places, starts = places_of(
                np.append(starts[:-1], len(units) + self._added_starts), rows
            )
            units = np.append(units, self._added_units)[places]
        return ChunkWords(units, starts, firsts)
