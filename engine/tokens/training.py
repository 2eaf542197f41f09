"""Chooses the method that learns a vocabulary."""

from typing import Any

from engine.core.parameters import method_named
from engine.core.progress import Progress
from engine.tokens.learning import Learning
from engine.tokens.merge_learning import train_merges
from engine.tokens.parameters import METHODS, MergeParameters, UnigramParameters
from engine.tokens.unigram import train_unigram


def train(
    text: str, method: str = "bpe", *, progress: Progress | None = None, **settings: Any
) -> Learning:
    """Learn a vocabulary. `settings` are the fields of the method's parameter model."""
    parameters = method_named(method, METHODS).changed(**settings)
    progress = progress or Progress()
    if isinstance(parameters, MergeParameters):
        return train_merges(text, method, parameters, progress)
    assert isinstance(parameters, UnigramParameters)
    return train_unigram(text, parameters, progress)
