"""Gets the kernels compiled, or loaded from disk, at a moment when the user can be told so."""

from functools import cache
from typing import Any

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.tokens.files import preparation as files
from engine.tokens.parameters import METHODS
from engine.tokens.training import train
from engine.tokens.words import SpaceSplitter

_TEXT = "low lower newest widest lowest " + "low" * 50  # a long word has a kernel of its own


def prepare_kernels(method: str, progress: Progress) -> None:
    progress.begin(msg("Preparing the tokenizer (slow only the first time)"))
    _run_every_kernel(method)


def prepare_all() -> None:
    """For setting up, so that the first launch has nothing to compile."""
    for method in METHODS:
        _run_every_kernel(method)
    files.prepare_file_kernels()


@cache
def _run_every_kernel(method: str) -> None:
    SpaceSplitter().split("é").in_bytes()
    variants: list[dict[str, Any]] = [{}]
    if method == "unigram":
        variants.append({"em": True, "split": "longest"})
    for settings in variants:
        learning = train(_TEXT, method, vocab_size=30, **settings)
        learning.pieces_at(1, _TEXT)
        learning.tokenizer.encode(_TEXT)
        learning.tokenizer.explain(_TEXT)
