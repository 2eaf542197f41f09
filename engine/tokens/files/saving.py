"""Writes a tokenizer as a tokenizer.json, or as lists of its tokens and merges."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from engine.core.files import replacing, unused_path
from engine.tokens.files import json_text
from engine.tokens.files.loaded import FileTokenizer, inner_model
from engine.tokens.files.own import own_document, own_names
from engine.tokens.merge_model import MergeModel
from engine.tokens.tokenizer import Tokenizer
from engine.tokens.unigram import UnigramModel
from engine.tokens.words import ByteSplitter


def save_tokenizer(tokenizer: Tokenizer, path: str | os.PathLike[str]) -> None:
    if isinstance(tokenizer, FileTokenizer):
        text = _loaded_text(tokenizer)
    else:
        text = _json(own_document(tokenizer))
    _write(Path(path), text)


def save_vocabulary(tokenizer: Tokenizer, folder: str | os.PathLike[str]) -> list[Path]:
    """Gives the new files. One whose name is taken gets a number."""
    names, model = _listed_names(tokenizer), inner_model(tokenizer.model)
    if isinstance(model, MergeModel):
        parts = np.searchsorted(tokenizer.model.vocabulary.rows, model.merges[:, :2]).tolist()
        texts = {
            "vocab.json": _json({name: token for token, name in enumerate(names)}),
            "merges.txt": _lines(["#version: 0.2", *(f"{names[a]} {names[b]}" for a, b in parts)]),
        }
    elif isinstance(model, UnigramModel):
        scores = model.log_probabilities.tolist()
        scores += [0.0] * (len(names) - len(scores))  # for added tokens
        texts = {"vocab.tsv": _lines(f"{a}\t{b}" for a, b in zip(names, scores, strict=True))}
    else:
        texts = {"vocab.txt": _lines(names)}
    return [_write(unused_path(Path(folder, name)), text) for name, text in texts.items()]


def _listed_names(tokenizer: Tokenizer) -> list[str]:
    """None holds white space, which parts the fields and lines of a list."""
    vocabulary = tokenizer.model.vocabulary
    if isinstance(tokenizer.splitter, ByteSplitter):
        return own_names(tokenizer)[0]
    shown = vocabulary.all_shown(np.arange(len(vocabulary), dtype=np.int32))
    if not isinstance(tokenizer, FileTokenizer):
        return shown
    names = [tokenizer.names[row] for row in vocabulary.rows.tolist()]
    return [a if a.split() == [a] else b for a, b in zip(names, shown, strict=True)]


def _loaded_text(tokenizer: FileTokenizer) -> str:
    """The file as it came, less the merges that a view leaves out."""
    document, inner = json_text.parsed(tokenizer.text), tokenizer.model.inner
    model = document["model"]
    if not isinstance(inner, MergeModel) or len(inner.merges) == len(model["merges"]):
        return tokenizer.text
    rows = tokenizer.model.vocabulary.rows.tolist()
    ids = {tokenizer.names[row]: token for token, row in enumerate(rows)}
    model["vocab"] = {name: token for name, token in ids.items() if name in model["vocab"]}
    model["merges"] = model["merges"][: len(inner.merges)]
    for added in document.get("added_tokens", ()):
        added["id"] = ids[added["content"]]
    if len(rows) < len(tokenizer.names):  # these name ids that may have moved
        document |= {"post_processor": None, "padding": None}
    return _json(document)


def _json(document: object) -> str:
    return json_text.written(document, ensure_ascii=False) + "\n"


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _write(path: Path, text: str) -> Path:
    with replacing(path) as stream:
        stream.write(text.encode())
    return path
