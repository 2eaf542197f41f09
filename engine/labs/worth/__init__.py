"""Is the model worth using? See docs/labs/worth.md."""
