"""Builds our model from the "model" and "added_tokens" of another program's tokenizer.json."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg
from engine.tokens.files.letters import LETTERS
from engine.tokens.files.loaded import MISSING, FileModel
from engine.tokens.files.splitter import FileSplitter
from engine.tokens.merge_model import MergeModel
from engine.tokens.model import NO_TOKEN, Model
from engine.tokens.prefix_model import PrefixModel
from engine.tokens.unigram import UnigramModel
from engine.tokens.units import CONTINUES, FIRST_BYTE
from engine.tokens.vocabulary import Vocabulary

Part = Mapping[str, Any]

_UNSUPPORTED = {
    "BPE": (
        *("dropout", "byte_fallback", "ignore_merges"),
        *("continuing_subword_prefix", "end_of_word_suffix"),
    ),
    "WordPiece": (),
    "Unigram": ("byte_fallback",),
}
LONGEST_NAME = 2048  # a look-up may walk a whole token from every place of a text
_SCORES = -1e30, 100.0  # beyond these, a word's sum or a probability overflows
_BYTE_UNITS = {letter: FIRST_BYTE + byte for byte, letter in enumerate(LETTERS)}


def unsupported(name: str, part: str) -> StepglassError:
    return StepglassError(
        msg(
            "“{name}” uses {part}, which Stepglass does not support. Choose a tokenizer like "
            "that of GPT-2, BERT or T5.",
            name=name,
            part=part,
        )
    )


def damaged(name: str, part: str, why: Message | str) -> StepglassError:
    return StepglassError(
        msg(
            "The part “{part}” of “{name}” is damaged, or of a kind that is not known: {why}. "
            "Get a new copy, or choose another tokenizer.",
            part=part,
            name=name,
            why=why,
        )
    )


def check_model(model: Part, name: str) -> None:
    if model["type"] not in _UNSUPPORTED:
        raise unsupported(name, f"model.type = {model['type']}")
    for option in _UNSUPPORTED[model["type"]]:
        if model.get(option):
            raise unsupported(name, f"model.{option}")
    if model.get("fuse_unk") and model.get("unk_token") is not None:
        raise unsupported(name, "model.fuse_unk")


def token_names(document: Part, name: str) -> list[str]:
    """By id: the model's tokens, then the added ones that it lacks."""
    vocab = document["model"]["vocab"]
    if not vocab:
        raise damaged(name, "model.vocab", msg("it is empty"))
    own = vocab.items() if isinstance(vocab, dict) else ((row[0], n) for n, row in enumerate(vocab))
    names = _in_order_of_ids(own, len(vocab), 0, name, "model.vocab")
    added = {(each["content"], each["id"]) for each in document["added_tokens"]}
    others = [(content, token) for content, token in added if names[token : token + 1] != [content]]
    names += _in_order_of_ids(others, len(others), len(names), name, "added_tokens")
    if not are_short(names):
        why = msg("a token is longer than the limit of {n:,} characters", n=LONGEST_NAME)
        raise damaged(name, "model.vocab", why)
    return names


def _in_order_of_ids(
    numbered: Iterable[tuple[str, int]], size: int, first: int, name: str, part: str
) -> list[str]:
    """Their ids must be all of the `size` from `first` on."""
    names = {token: spelling for spelling, token in numbered}
    try:
        return [names[token] for token in range(first, first + size)]
    except KeyError as error:
        token = next((each for each in names if each < first), error.args[0])
        why = msg("the id {id:,} is missing or used twice", id=token)
        raise damaged(name, part, why) from error


def are_short(names: Sequence[str]) -> bool:
    return max(map(len, names)) <= LONGEST_NAME


def are_scores(scores: Sequence[Any]) -> bool:
    return all(each is not None and _SCORES[0] <= each <= _SCORES[1] for each in scores)


def merge_rows(merges: Sequence[Sequence[str]], ids: Mapping[str, int]) -> Any:
    tokens = (ids[each] for left, right in merges for each in (left, right, left + right))
    return np.fromiter(tokens, np.int32).reshape(-1, 3)


def file_model(document: Part, names: list[str], splitter: FileSplitter, name: str) -> FileModel:
    model, size = document["model"], len(document["model"]["vocab"])
    added = {
        each["id"]: word
        for each, word in zip(document["added_tokens"], splitter.added, strict=True)
    }
    spellings = [_spelling(each, model) for each in names[:size]]
    vocabulary = Vocabulary.of([*spellings, *(added[token] for token in range(size, len(names)))])
    own = vocabulary.part(slice(size))
    unknown = _unknown_id(model, name)
    known_ids, twins = () if unknown is None else (unknown,), []
    inner_unknown = len(names) if unknown is None else unknown
    inner: Model
    if model["type"] == "BPE":
        if not all(map(all, model["merges"])):  # its token would be made of itself
            raise damaged(name, "model.merges", msg("a merge has an empty side"))
        inner = MergeModel.of(own, merge_rows(model["merges"], model["vocab"]), (inner_unknown,))
    elif model["type"] == "Unigram":
        scores = [score for _, score in model["vocab"]]
        if not are_scores(scores):
            raise damaged(name, "model.vocab", msg("a score is not the logarithm of a probability"))
        inner = UnigramModel.of(own, scores, inner_unknown, fuses_unknowns=True)
    else:
        # At a word's start the library takes "##a" literally, so such a token gets a twin.
        twins = [token for token, units in enumerate(spellings) if units[:1] == [CONTINUES]]
        with_twins = Vocabulary.of([*spellings, *([*map(ord, names[token])] for token in twins)])
        inner = PrefixModel.of(with_twins, known_ids, model["max_input_chars_per_word"])
    own_ids = np.array(
        [*range(size), *(twins or range(size, len(names))), MISSING, NO_TOKEN], np.int32
    )
    words = {word.tobytes(): token for token, word in added.items()}
    return FileModel(
        vocabulary,
        inner,
        own_ids,
        words,
        splitter.as_bytes,
        inner.kind,
        inner.pseudocode,
        known_ids,
    )


def _spelling(token: str, model: Part) -> list[int]:
    if model.get("byte_level"):
        return [_BYTE_UNITS.get(letter, ord(letter)) for letter in token]
    prefix = model["continuing_subword_prefix"] if model["type"] == "WordPiece" else None
    if prefix is not None and token.startswith(prefix) and token != prefix:
        return [CONTINUES, *map(ord, token.removeprefix(prefix))]
    return [*map(ord, token)]


def _unknown_id(model: Part, name: str) -> int | None:
    unknown = model.get("unk_token")
    if unknown is not None and not (isinstance(unknown, str) and unknown in model["vocab"]):
        why = msg("“{token}” is not in the vocabulary", token=str(unknown))
        raise damaged(name, "model.unk_token", why)
    token: int | None = model.get("unk_id") if unknown is None else model["vocab"][unknown]
    return token
