"""Reads a tokenizer.json."""

import json
import os
from typing import Any

import tokenizers

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.sources import Source, as_source
from engine.tokens.files.library import first_clause, misnumbered, panics_as_errors
from engine.tokens.files.loaded import FileTokenizer
from engine.tokens.files.models import check_model, damaged, file_model, token_names, unsupported
from engine.tokens.files.own import own_tokenizer
from engine.tokens.files.splitter import FileSplitter
from engine.tokens.tokenizer import Tokenizer

MOST_BYTES = 64 * 2**20

_PARTS = (
    *("normalizer", "piece_normalizer", "pre_tokenizer", "added_tokens"),
    *("post_processor", "decoder", "truncation", "padding"),
)


def load_tokenizer(path: str | os.PathLike[str] | Source) -> Tokenizer:
    source = as_source(path)
    name = source.name
    text, written = _parsed(source.read(MOST_BYTES), name)
    if own := own_tokenizer(written):
        return own
    try:
        specification, library = _compiled(text)
    except ValueError as error:
        raise damaged(name, _part_at_fault(written), first_clause(error)) from error
    # The library's own spelling has one form for each part, whatever the file's age.
    document = json.loads(specification.to_str())
    check_model(document["model"], name)
    names, splitter = token_names(document, name), FileSplitter(document)
    if misread := splitter.probe.misread + misnumbered(document, library):
        raise unsupported(name, f"added_tokens: {misread[0]!r}")
    return FileTokenizer(
        splitter, file_model(document, names, splitter, name), text, names, library
    )


def _compiled(text: str) -> tuple[tokenizers.Tokenizer, tokenizers.CompiledTokenizer]:
    with panics_as_errors():
        specification = tokenizers.Tokenizer.from_str(text)
        return specification, specification.compile()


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
            _compiled(json.dumps(trial))
        except ValueError:
            return part
    return "model"
