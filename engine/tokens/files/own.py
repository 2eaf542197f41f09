"""Our own tokenizers as a tokenizer.json, and back.

The format has no end-of-word token of its own, no implied space, and no rule of one unknown token
a character. So the normaliser writes these into the text, as characters that no token uses.
"""

from collections.abc import Iterable, Mapping
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np

from engine.tokens.files.letters import LETTERS
from engine.tokens.files.models import are_scores, are_short, merge_rows
from engine.tokens.merge_model import MergeModel
from engine.tokens.model import Model
from engine.tokens.prefix_model import PrefixModel
from engine.tokens.tokenizer import Tokenizer
from engine.tokens.unigram import UnigramModel
from engine.tokens.unigram.lookup import UNKNOWN_PENALTY
from engine.tokens.units import CONTINUES, END_MARK, END_OF_WORD, FIRST_BYTE, UNKNOWN
from engine.tokens.vocabulary import Vocabulary
from engine.tokens.words import ByteSplitter, SpaceSplitter

Part = dict[str, Any]

_PREFIX = "##"
_PRIVATE_USE = 0xF0000
_ANY_LENGTH = 2**31 - 1
_BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
_WORD_END = r"(?<=\S)(?=\s|\z)"
_WORD_EDGE = r"(?<=\S) (?=\S)|(?<=\S)(?=\s)|(?<=\s)(?=\S)"
_SPACE_BESIDE_WHITE = r"(?<=\S) (?=\s)|(?<=\s) (?=\S)"


class Signs(NamedTuple):
    unknown: str
    mark: str  # ends a word; in WordPiece it stands for "#", which would be taken for the prefix
    edge: str  # between words


def own_names(tokenizer: Tokenizer) -> tuple[list[str], Signs]:
    """How the file spells each token."""
    units, starts = tokenizer.model.vocabulary.spelled()
    used = np.flatnonzero(np.bincount(units)).tolist()
    is_wordpiece = tokenizer.kind == "wordpiece"
    signs = _unused(("\ufffd", "\u266f" if is_wordpiece else END_MARK, "\u241f"), used)
    spelling = {UNKNOWN: signs.unknown, END_OF_WORD: signs.mark, CONTINUES: _PREFIX}
    spelling |= dict(enumerate(LETTERS, FIRST_BYTE)) | (
        {ord("#"): signs.mark} if is_wordpiece else {}
    )
    table = {unit: spelling.get(unit) or chr(unit) for unit in used}
    letters = [table[unit] for unit in units.tolist()]
    return ["".join(letters[start:end]) for start, end in pairwise(starts.tolist())], signs


def own_document(tokenizer: Tokenizer) -> Part:
    names, signs = own_names(tokenizer)
    if isinstance(tokenizer.splitter, ByteSplitter):
        parts: Part = {"normalizer": None, "pre_tokenizer": _BYTE_LEVEL, "decoder": _BYTE_LEVEL}
    else:
        parts = _space_parts(names, signs, tokenizer.kind == "wordpiece")
    return {
        "version": "1.0",
        **dict.fromkeys(("truncation", "padding", "post_processor")),
        "added_tokens": [],
        **parts,
        "model": _model_part(tokenizer.model, names, signs),
    }


def own_tokenizer(document: Part) -> Tokenizer | None:
    """The tokenizer that would be saved as just this document, if there is one."""
    try:
        rules, part = document["normalizer"]["normalizers"], document["model"]
        signs = Signs(*(rule["content"] for rule in rules[:3]))
        is_wordpiece = part.get("continuing_subword_prefix") == _PREFIX
        candidate = Tokenizer(SpaceSplitter(not is_wordpiece), _model(part, signs, is_wordpiece))
        return candidate if own_document(candidate) == document else None
    except (
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        OverflowError,
    ):  # JSON of any other shape
        return None


def _unused(wanted: Iterable[str], used: Iterable[int]) -> Signs:
    taken = set(used)
    spare = (chr(code) for code in count(_PRIVATE_USE) if code not in taken)
    return Signs(*(next(spare) if ord(sign) in taken else sign for sign in wanted))


def _replace(pattern: str, content: str) -> Part:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}


def _space_parts(names: list[str], signs: Signs, is_wordpiece: bool) -> Part:
    unknown, mark, edge = signs
    known = sorted({edge, *(name for name in names if len(name) == 1)})
    listed = "".join(each if each.isalnum() else f"\\x{{{ord(each):X}}}" for each in known)
    rules = [
        _replace(f"[{mark}{edge}]", unknown),
        _replace("#" if is_wordpiece else _WORD_END, mark),
        _replace(_WORD_EDGE, edge),
        _replace(f"[^{listed}]", unknown),
    ]
    if is_wordpiece:
        joining = [{"type": "WordPiece", "prefix": _PREFIX, "cleanup": False}, {"type": "Fuse"}]
        joining += [_replace(_SPACE_BESIDE_WHITE, ""), _replace(mark, "#")]
    else:
        joining = [{"type": "Fuse"}, _replace(mark + r"(?=\S)", " "), _replace(mark, "")]
    return {
        "normalizer": {"type": "Sequence", "normalizers": rules},
        "pre_tokenizer": {
            "type": "Split",
            "pattern": {"String": edge},
            "behavior": "Removed",
            "invert": False,
        },
        "decoder": {"type": "Sequence", "decoders": joining},
    }


def _model_part(model: Model, names: list[str], signs: Signs) -> Part:
    ids = {name: token for token, name in enumerate(names)}
    if isinstance(model, MergeModel):
        merges = [[names[left], names[right]] for left, right, _ in model.merges.tolist()]
        unknown = signs.unknown if model.unknown_ids else None
        return {"type": "BPE", "unk_token": unknown, "vocab": ids, "merges": merges}
    by_prefix = {
        "type": "WordPiece",
        "unk_token": signs.unknown,
        "continuing_subword_prefix": _PREFIX,
        "max_input_chars_per_word": _ANY_LENGTH,
        "vocab": ids,
    }
    if not isinstance(model, UnigramModel):
        return by_prefix
    scores = model.log_probabilities.tolist()
    if model.by == "longest":
        return {**by_prefix, "continuing_subword_prefix": "", "log_probabilities": scores}
    # As an ordinary token, because the library makes one token of a row of its own unknowns.
    scores[model.unknown_ids[0]] = min(scores) - UNKNOWN_PENALTY
    return {
        "type": "Unigram",
        "unk_id": None,
        "vocab": [*map(list, zip(names, scores, strict=True))],
    }


def _model(part: Mapping[str, Any], signs: Signs, is_wordpiece: bool) -> Model:
    vocab = part["vocab"]
    names = (
        sorted(vocab, key=vocab.__getitem__)
        if isinstance(vocab, dict)
        else [row[0] for row in vocab]
    )
    "".join(names).encode()  # refuses lone surrogates, which stand for our own units
    if not all(names) or not are_short(names):
        raise ValueError("training makes no such token")
    units = {signs.unknown: UNKNOWN, signs.mark: ord("#") if is_wordpiece else END_OF_WORD}

    def spelled(name: str) -> list[int]:
        rest = name.removeprefix(_PREFIX) if is_wordpiece else name
        return [CONTINUES] * (rest != name) + [units.get(each, ord(each)) for each in rest]

    vocabulary, unknown = Vocabulary.of([*map(spelled, names)]), names.index(signs.unknown)
    if is_wordpiece:
        return PrefixModel.of(vocabulary, (unknown, names.index(_PREFIX + signs.unknown)))
    if part["type"] == "BPE":
        merges = merge_rows(part["merges"], vocab)
        if merges[:, 2].tolist() != list(range(len(names) - len(merges), len(names))):
            raise ValueError("training makes the last ids, in order")
        return MergeModel.of(vocabulary, merges, (unknown,))
    by_prefix = part["type"] == "WordPiece"
    scores = np.array(part["log_probabilities"] if by_prefix else [row[1] for row in vocab], float)
    if scores.shape != (len(names),) or not are_scores(scores.tolist()):
        raise ValueError("each token has one score")
    scores[unknown] = np.delete(scores, unknown).min()
    return UnigramModel.of(vocabulary, scores, unknown).splitting_by(
        "longest" if by_prefix else "best"
    )
