"""Runs the kernels that only a loaded tokenizer needs, so that they are compiled."""

import json
from functools import cache

from engine.core.sources import Source
from engine.tokens.files.by_character import LEAST_REPEATS
from engine.tokens.files.loading import load_tokenizer

_SMALLEST = {
    "version": "1.0",
    "pre_tokenizer": {"type": "WhitespaceSplit"},
    "model": {"type": "Unigram", "unk_id": 0, "vocab": [["a", -1.0]]},
}


@cache
def prepare_file_kernels() -> None:
    text = "a " + "a" * 3 * LEAST_REPEATS
    load_tokenizer(Source("tokenizer.json", json.dumps(_SMALLEST).encode())).encode(text)
