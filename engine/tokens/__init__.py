"""Subword tokenizers: learning a vocabulary, and applying it. See docs/tokenizers.md."""
