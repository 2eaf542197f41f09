"""How uncertain is the target? See docs/labs/variance.md."""
