"""Tokenizers in files: tokenizer.json and vocabulary lists. See docs/tokenizer-files.md."""

from engine.tokens.files.loading import load_tokenizer
from engine.tokens.files.saving import save_tokenizer, save_vocabulary
from engine.tokens.files.stepping import stepping_through

__all__ = ["load_tokenizer", "save_tokenizer", "save_vocabulary", "stepping_through"]
