"""The built-in lesson on tokenizers."""
