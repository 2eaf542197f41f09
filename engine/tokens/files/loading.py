"""Reads a tokenizer.json."""

import json
import os
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.sources import Source, as_source
from engine.tokens.files import json_text
from engine.tokens.files.guard import Rules, first_clause
from engine.tokens.files.loaded import FileTokenizer
from engine.tokens.files.models import check_model, damaged, file_model, token_names, unsupported
from engine.tokens.files.own import own_tokenizer
from engine.tokens.files.splitter import FileSplitter
from engine.tokens.tokenizer import Tokenizer
from engine.tokens.words import Words

MOST_BYTES = 64 * 2**20
MOST_VALUES = 3_000_000  # a vocabulary of 260,000 with its merges has about 2 million
MOST_LEVELS = 50

_PARTS = (
    *("normalizer", "piece_normalizer", "pre_tokenizer", "added_tokens"),
    *("post_processor", "decoder", "truncation", "padding"),
)


def load_tokenizer(
    path: str | os.PathLike[str] | Source, progress: Progress | None = None
) -> Tokenizer:
    source, progress = as_source(path), progress or Progress()
    name = source.name
    text, written = _parsed(source.read(MOST_BYTES), name)
    if own := own_tokenizer(written):
        return own
    try:
        progress.check()
        rules = Rules(written)
        progress.check()
        document = rules.document()
        check_model(document["model"], name)
        progress.check()
        names, splitter = token_names(document, name), FileSplitter(document)
    except StepglassError:
        raise
    except ValueError as error:
        raise damaged(name, _part_at_fault(written), first_clause(error)) from error
    progress.check()
    if misread := splitter.probe.misread + rules.misnumbered:
        raise unsupported(name, f"added_tokens: {misread[0]!r}")
    model = file_model(document, names, splitter, name)
    model.split(Words.of([], []))  # builds its trie now, and not at the first text
    return FileTokenizer(splitter, model, text, names, rules)


def _parsed(content: bytes, name: str) -> tuple[str, dict[str, Any]]:
    if sum(content.count(sign) for sign in b",[{") > MOST_VALUES:
        raise _too_intricate(name)
    try:
        text = content.decode(json.detect_encoding(content))
        document = json_text.parsed(text)
    except json.JSONDecodeError as error:
        raise StepglassError(
            msg(
                "“{name}” is not JSON, or is cut short: see line {line:,}, column {column:,}. "
                "Choose a whole tokenizer.json.",
                name=name,
                line=error.lineno,
                column=error.colno,
            )
        ) from error
    except RecursionError as error:
        raise _too_intricate(name) from error
    except ValueError as error:
        raise StepglassError(
            msg("“{name}” is not JSON in UTF-8. Choose a tokenizer.json.", name=name)
        ) from error
    model = document.get("model") if isinstance(document, dict) else None
    if not isinstance(model, dict) or "vocab" not in model:
        raise StepglassError(
            msg(
                "“{name}” is JSON, but not a tokenizer: it has no “model” with a “vocab”. "
                "Choose the file named tokenizer.json.",
                name=name,
            )
        )
    if next(islice(_levels(document), MOST_LEVELS, None), None):
        raise _too_intricate(name)
    # The library sets memory aside for the highest id, before anything can be checked.
    for level in _levels([model["vocab"], document.get("added_tokens")]):
        if any(type(each) in (int, float) and each > MOST_VALUES for each in level):
            why = msg("an id is above the limit of {n:,}", n=MOST_VALUES)
            raise damaged(name, "model.vocab, added_tokens", why)
    return text, document


def _levels(value: Any) -> Iterator[list[Any]]:
    """The value, then all that it holds, then all that those hold."""
    level = [value]
    while level:
        yield level
        holders = (each for each in level if type(each) in (dict, list))
        level = [*chain.from_iterable(e.values() if type(e) is dict else e for e in holders)]


def _too_intricate(name: str) -> StepglassError:
    return StepglassError(
        msg(
            "“{name}” passes the limit of {values:,} values or {levels} levels for a tokenizer.",
            name=name,
            values=MOST_VALUES,
            levels=MOST_LEVELS,
        )
    )


def _part_at_fault(document: dict[str, Any]) -> str:
    """The library's errors do not always say, so parts are put back one by one."""
    trial = {**document, **dict.fromkeys(document.keys() & _PARTS), "added_tokens": []}
    for part in ("model", *(each for each in _PARTS if each in document)):
        trial[part] = document[part]
        try:
            Rules(trial)
        except ValueError:
            return part
    return "model"
