"""Runs the kernels that only a loaded tokenizer needs, so that they are compiled."""

import json

from engine.core.sources import Source
from engine.tokens.files.loading import load_tokenizer

_SMALLEST = {
    "version": "1.0",
    "pre_tokenizer": {"type": "WhitespaceSplit"},
    "model": {"type": "BPE", "vocab": {"a": 0}, "merges": []},
}


def prepare_file_kernels() -> None:
    load_tokenizer(Source("tokenizer.json", json.dumps(_SMALLEST).encode())).encode("a a")
