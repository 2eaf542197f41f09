"""Training each tokenizer, and encoding with it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import tokenizers

from benchmarks.everything.by_api import MOST_RUNS
from benchmarks.everything.case import Case, Run, flags, on
from benchmarks.everything.files import Input
from benchmarks.everything.visits import EncodingVisit, Visit
from benchmarks.generated_text import generated_text
from benchmarks.tokens import by_rustbpe, by_sentencepiece
from benchmarks.unigram import their_training
from engine.core.threads import thread_count
from engine.tokens import load_tokenizer, train
from engine.tokens.files import save_tokenizer

VOCAB_SIZE = 2000  # which the smallest text can fill too
KINDS = {
    "BPE": ("bpe", {}),
    "BPE on bytes": ("bpe", {"alphabet": "bytes"}),
    "WordPiece": ("wordpiece", {}),
    "Unigram": ("unigram", {}),
}


def write_text(path: Path, size: int) -> None:
    path.write_text(generated_text(size / 1e6))


TEXT = Input(write_text, ".txt", "bytes", 50_000, 1_000_000)


def lines(path: Path) -> list[str]:
    return path.read_text().splitlines(keepends=True)


PEERS = {
    "BPE": {"sentencepiece": on(lines, by_sentencepiece, VOCAB_SIZE)},
    "BPE on bytes": {"rustbpe": on(lines, by_rustbpe, VOCAB_SIZE)},
    "Unigram": {"sentencepiece": on(lines, their_training, VOCAB_SIZE)},
}


def training(kind: str) -> Case:
    method, settings = KINDS[kind]
    settings = {"vocab_size": VOCAB_SIZE, **settings}
    return Case(
        f"Train {kind}",
        TEXT,
        on(Path.read_text, train, method, **settings),
        f"tokens train {{file}} --method {method} {flags(settings)} -o {{out}}/tokenizer.json",
        Visit("learn", {"method": {"method": method, "settings": settings}}),
        PEERS.get(kind, {}),
    )


def encoding(kind: str) -> Case:
    """Both sides load one file, which was learned from another text."""
    method, settings = KINDS[kind]

    def write(path: Path, size: int) -> None:
        write_text(path, size)
        learned = train(generated_text(1, seed=1), method, **settings).tokenizer
        save_tokenizer(learned, Path(f"{path}.json"))

    def ours(path: Path) -> Run:
        return partial(load_tokenizer(f"{path}.json").ids, path.read_text())

    write.__name__ = kind  # which names the file
    return Case(
        f"Encode with {kind}",
        replace(TEXT, write=write),
        ours,
        "tokens encode {file}.json {file}",
        EncodingVisit("learn"),
        {
            "tokenizers": partial(their_encoding, "encode", Path.read_text),
            "tokenizers by lines": partial(their_encoding, "encode_batch", lines),
        },
    )


def their_encoding(call: str, load: Callable[[Path], object], path: Path) -> Run:
    """Each run gets a tokenizer of its own, whose cache has not seen the text."""
    tokenizers.set_max_threads(thread_count())
    saved, text = tokenizers.Tokenizer.from_file(f"{path}.json"), load(path)
    fresh = iter([saved.compile() for _ in range(1 + MOST_RUNS)])
    return lambda: getattr(next(fresh), call)(text, add_special_tokens=False)


CASES = (*map(training, KINDS), *map(encoding, KINDS))
