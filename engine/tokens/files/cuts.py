"""Where a text can be cut without changing its words, so that equal chunks are treated once."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.tokens.cutting import CLOSES, OPENS, WHITE
from engine.tokens.files.by_character import NEIGHBOUR, ByCharacter
from engine.tokens.files.letters import GPT2_WORD
from engine.tokens.files.plain_rules import steps_of
from engine.tokens.files.probe import LAST_BYTE, Probe
from engine.tokens.units import END_OF_WORD, WHITE_SPACE, units_of

Part = Mapping[str, Any]

_LOCAL_NORMALISERS = {"BertNormalizer", "Precompiled", "Lowercase", "StripAccents", "Nmt"}
_LOCAL_NORMALISERS |= {"NFC", "NFD", "NFKC", "NFKD", "Sequence"}
_DROP_SPACES = {"BertPreTokenizer", "Whitespace", "WhitespaceSplit"}
_IDEOGRAPHS = slice(0x4E00, 0xA000)
_FREQUENT_PUNCTUATION = ",.;:!?\u3001\u3002\u300c\u300d\uff0c"


def character_flags(document: Part, probe: Probe) -> NDArray[np.uint8]:
    """For `chunk_rule`. Nothing opens a chunk unless all parts are known to look no further."""
    flags = np.zeros(END_OF_WORD, np.uint8)
    flags[units_of(WHITE_SPACE)] = WHITE
    added = "".join(each["content"] for each in document["added_tokens"])
    if set(added) & set(WHITE_SPACE) or not _ends_words_at_spaces(document):
        return flags
    if any(each["rstrip"] or each["single_word"] for each in document["added_tokens"]):
        return flags
    is_bert = document["pre_tokenizer"]["type"] == "BertPreTokenizer"
    # Other normalisers may join a character to the accent that follows it.
    is_alone = (document["normalizer"] or {}).get("type") in (None, "BertNormalizer")
    whole_word = OPENS | CLOSES * is_alone
    for character in " \r\n" + _FREQUENT_PUNCTUATION * is_bert:
        if character not in added and _can_open(character, probe):
            flags[ord(character)] |= OPENS if character.isspace() else whole_word
    if is_bert and added.isascii() and _can_open(chr(_IDEOGRAPHS.start), probe):
        flags[_IDEOGRAPHS] = whole_word
    return flags


def by_character(document: Part, flags: NDArray[np.uint8], probe: Probe) -> ByCharacter | None:
    """If the file's rules are known to change one character at a time."""
    normaliser, added = (document["normalizer"] or {}).get("type"), document["added_tokens"]
    if not flags[ord(" ")] & OPENS or document["model"].get("byte_level"):
        return None
    if normaliser not in (None, "BertNormalizer", "Precompiled") or has_gpt2_words(document):
        return None
    if document["pre_tokenizer"]["type"] == "Whitespace":  # it keeps a run of signs together
        return None
    firsts = "".join({each["content"][:1] for each in added})
    if NEIGHBOUR in firsts or (normaliser and any(each["normalized"] for each in added)):
        return None
    mark = (document["piece_normalizer"] or {}).get("replacement", "")
    word = [*mark.encode(), LAST_BYTE + ord(NEIGHBOUR)]
    gaps = " ", "\r", "\n", "\r\n"  # the last is one grapheme
    if any(probe.codes(NEIGHBOUR + gap + NEIGHBOUR).tolist() != 2 * word for gap in gaps):
        return None
    return ByCharacter(mark, firsts)


def has_gpt2_words(document: Part) -> bool:
    cutter = document["pre_tokenizer"] or {}
    return (
        cutter.get("pattern", {}).get("Regex", {}).get("pattern") == GPT2_WORD
        and cutter.get("behavior", "Isolated") == "Isolated"
        and not (cutter.get("invert") or document["normalizer"] or document["piece_normalizer"])
    )


def _can_open(character: str, probe: Probe) -> bool:
    apart = np.concatenate([probe.codes("a"), probe.codes(character + "b")])
    return np.array_equal(apart, probe.codes(f"a{character}b"))


def _ends_words_at_spaces(document: Part) -> bool:
    normalisers = {each["type"] for each in steps_of(document["normalizer"])}
    cutter, marker = document["pre_tokenizer"] or {}, document["piece_normalizer"] or {}
    if has_gpt2_words(document):
        return True
    if not normalisers <= _LOCAL_NORMALISERS:
        return False
    if not marker:
        return cutter.get("type") in _DROP_SPACES
    return (
        (marker.get("whitespace_match"), marker.get("prepend")) == ("any_unicode", "always")
        and cutter.get("pattern") == {"String": marker["replacement"]}
        and (cutter.get("behavior"), cutter.get("invert")) == ("MergedWithNext", False)
    )
