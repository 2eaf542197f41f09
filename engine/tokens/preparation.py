"""Gets the kernels compiled, or loaded from disk, at a moment when the user can be told so."""

from functools import cache

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.tokens.parameters import METHODS
from engine.tokens.training import train

_TEXT = "low lower newest widest lowest"


def prepare_kernels(method: str, progress: Progress) -> None:
    progress.begin(msg("Preparing the tokenizer (slow only the first time)"))
    _run_every_kernel(method)


def prepare_all() -> None:
    """For setting up, so that the first launch has nothing to compile."""
    for method in METHODS:
        _run_every_kernel(method)


@cache
def _run_every_kernel(method: str) -> None:
    train(_TEXT, method, vocab_size=30).tokenizer.explain(_TEXT)
