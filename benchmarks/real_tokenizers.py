"""Encodes each novel with four published tokenizers, beside the `tokenizers` library.

Run as `python -m benchmarks.real_tokenizers [FOLDER]`. A folder filled by
`pip install --no-deps --target FOLDER "tokenizers<1"` adds that version as a second rival.
"""

import os
import subprocess
import sys
import time

import tokenizers
from huggingface_hub import hf_hub_download

from benchmarks.face_set import DATA
from engine.tokens.files import load_tokenizer

NAMES = (
    "openai-community/gpt2",
    "google-bert/bert-base-uncased",
    "google-bert/bert-base-multilingual-cased",
    "google-t5/t5-small",
)
REPEATS = 3
OLDER = """
import sys, time, tokenizers
tokenizer = tokenizers.Tokenizer.from_file(sys.argv[1])
text = open(sys.argv[2], "rb").read().decode()
began = time.perf_counter()
ids = tokenizer.encode(text, add_special_tokens=False).ids
print(tokenizers.__version__, time.perf_counter() - began, hash(tuple(ids)))
"""


def novels():
    return sorted((DATA / "text").glob("*.txt"))


def timed(work, *arguments):
    began = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - began, result


def library_ids(library, text):
    return library.encode(text, add_special_tokens=False).ids


def compare(tokenizer, path, novel, older):
    text, specification = novel.read_bytes().decode(), tokenizers.Tokenizer.from_file(path)
    ours, ids = min(timed(tokenizer.encode, text) for _ in range(REPEATS))
    # Compiled anew, or it would remember the novel's words from the run before.
    theirs, wanted = min(timed(library_ids, specification.compile(), text) for _ in range(REPEATS))
    assert ids == wanted
    line = f"  {novel.stem}: {ours:.3f} s"
    line += f"; {tokenizers.__version__} {theirs:.3f} s, {theirs / ours:.1f}×"
    for folder in older:
        command, variables = [sys.executable, "-c", OLDER, path, novel], {"PYTHONPATH": folder}
        printed = subprocess.check_output(command, env=os.environ | variables, text=True)
        version, seconds, digest = printed.split()
        assert int(digest) == hash(tuple(ids))
        line += f"; {version} {float(seconds):.2f} s, {float(seconds) / ours:.0f}×"
    print(line, flush=True)


if __name__ == "__main__":
    for name in NAMES:
        path = hf_hub_download(name, "tokenizer.json")
        seconds, tokenizer = timed(load_tokenizer, path)
        print(f"{name}: opens in {seconds:.2f} s")
        for novel in novels():
            compare(tokenizer, path, novel, sys.argv[1:])
