"""Tells the rules of a tokenizer.json that take time and room in proportion to the text."""

import base64
from collections.abc import Mapping
from typing import Any

from engine.tokens.files.json_text import written
from engine.tokens.files.letters import GPT2_WORD
from engine.tokens.files.library import MOST_GROWTH

_PARTS = "normalizer", "piece_normalizer", "pre_tokenizer", "decoder"
_PLAIN = (
    *("Sequence", "BertNormalizer", "Lowercase", "StripAccents", "Strip", "Nmt", "Precompiled"),
    *("NFC", "NFD", "NFKC", "NFKD", "BertPreTokenizer", "Whitespace", "WhitespaceSplit", "Split"),
    *("Punctuation", "Digits", "Metaspace", "PrefixSpace", "ByteLevel", "WordPiece"),
)
_OF_A_MODEL = {
    *("type", "vocab", "merges", "unk_token", "unk_id", "fuse_unk", "dropout", "ignore_merges"),
    *("continuing_subword_prefix", "end_of_word_suffix", "byte_fallback", "byte_level"),
    "max_input_chars_per_word",
}
_LONGEST_STEP = 300  # characters of JSON, its table aside
_LONGEST_TABLE = 2_000_000
_LONGEST_ADDED = 100_000  # likewise, all added tokens: the library may try each at every place
# Characters. Beyond these the library can take a minute to compile, and holds the GIL to free it.
_LONGEST_TOKEN, _LONGEST_VOCABULARY = 256, 1_000_000


def are_plain(document: Mapping[str, Any]) -> bool:
    """Its parts may be any JSON. Each kind of step may come once, as repeats multiply."""
    if not _OF_A_MODEL.issuperset(document.get("model", ())):  # such as the size of a cache
        return False
    if not _is_small(document.get("model", {}).get("vocab", [])):
        return False
    for part in _PARTS:
        steps = steps_of(document.get(part))
        if not all(map(_is_plain, steps)) or len({each["type"] for each in steps}) < len(steps):
            return False
    return len(written(document.get("added_tokens"))) <= _LONGEST_ADDED


def steps_of(part: Any) -> list[Any]:
    """The part itself, and all that its sequences hold."""
    steps = [] if part is None else [part]
    for step in steps:
        if isinstance(step, dict):
            steps += [each for value in step.values() if isinstance(value, list) for each in value]
    return steps


def _is_small(vocab: Any) -> bool:
    """A dictionary from tokens to ids, or a list of tokens with their scores."""
    try:
        lengths = [len(each if isinstance(vocab, dict) else each[0]) for each in vocab]
    except (TypeError, LookupError):
        return True  # the library refuses it at once
    return max(lengths, default=0) <= _LONGEST_TOKEN and sum(lengths) <= _LONGEST_VOCABULARY


def _is_plain(step: Any) -> bool:
    if not isinstance(step, dict) or step.get("type") not in _PLAIN:
        return False
    own = {name: value for name, value in step.items() if not isinstance(value, list)}
    table = own.pop("precompiled_charsmap", "")
    if len(written(own)) > _LONGEST_STEP or not _has_short_replacements(table):
        return False
    match own.get("pattern"):
        case None:
            return "pattern" not in step
        case {"String": str(), **others}:
            return step["type"] == "Split" and not others
        case {"Regex": {"pattern": pattern} | pattern, **others}:
            return step["type"] == "Split" and pattern == GPT2_WORD and not others
    return False


def _has_short_replacements(table: Any) -> bool:
    """sentencepiece's table: the size of a trie, the trie, then texts that each end in a NUL."""
    if not isinstance(table, str) or len(table) > _LONGEST_TABLE:
        return False
    try:
        content = base64.b64decode(table, validate=True)
    except ValueError:
        return False
    texts = content[4 + int.from_bytes(content[:4], "little") // 4 * 4 :]
    return max(map(len, texts.split(b"\0"))) <= MOST_GROWTH
