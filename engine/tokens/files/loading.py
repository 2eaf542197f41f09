"""Reads a tokenizer.json."""

import json
import os
from typing import Any

import tokenizers

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.sources import Source, as_source
from engine.tokens.files.loaded import FileTokenizer
from engine.tokens.files.models import check_model, damaged, file_model, token_names, unsupported
from engine.tokens.files.own import own_tokenizer
from engine.tokens.files.splitter import FileSplitter
from engine.tokens.tokenizer import Tokenizer

MOST_BYTES = 64 * 2**20

_PARTS = ("added_tokens", "normalizer", "piece_normalizer", "pre_tokenizer", "post_processor")
_PARTS += ("decoder", "truncation", "padding")
_LONGEST_REASON = 160


def load_tokenizer(path: str | os.PathLike[str] | Source) -> Tokenizer:
    source = as_source(path)
    name = source.name
    text, written = _parsed(source.read(MOST_BYTES), name)
    if own := own_tokenizer(written):
        return own
    try:
        specification = tokenizers.Tokenizer.from_str(text)
        # The library's own spelling has one form for each part, whatever the file's age.
        document = json.loads(specification.to_str())
        library = specification.compile()
    except ValueError as error:
        raise damaged(name, _part_at_fault(written), str(error)[:_LONGEST_REASON]) from error
    check_model(document["model"], name)
    names, splitter = token_names(document, name), FileSplitter(document)
    if splitter.probe.misread:
        raise unsupported(name, f"added_tokens: {splitter.probe.misread[0]!r}")
    return FileTokenizer(
        splitter, file_model(document, names, splitter, name), text, names, library
    )


def _parsed(content: bytes, name: str) -> tuple[str, dict[str, Any]]:
    try:
        text = content.decode(json.detect_encoding(content))
        document = json.loads(text)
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
    except (ValueError, RecursionError) as error:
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
    return text, document


def _part_at_fault(document: dict[str, Any]) -> str:
    """The library's errors do not always say, so parts are put back one by one."""
    trial = {**document, **dict.fromkeys(document.keys() & _PARTS), "added_tokens": []}
    for part in ("model", *(each for each in _PARTS if each in document)):
        trial[part] = document[part]
        try:
            tokenizers.Tokenizer.from_str(json.dumps(trial)).compile()
        except ValueError:
            return part
    return "model"
