"""Subword tokenizers: learning a vocabulary, and applying it. See docs/tokenizers.md."""

from engine.tokens.files import load_tokenizer
from engine.tokens.learning import Learning
from engine.tokens.tokenizer import Tokenizer
from engine.tokens.training import train

__all__ = ["Learning", "Tokenizer", "load_tokenizer", "train"]
