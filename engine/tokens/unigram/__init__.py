"""Unigram: start from many tokens, and remove those that are missed least. See docs/unigram.md."""

from engine.tokens.unigram.comparing import differences
from engine.tokens.unigram.model import UnigramModel
from engine.tokens.unigram.training import train_unigram

__all__ = ["UnigramModel", "differences", "train_unigram"]
