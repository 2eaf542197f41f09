"""User vectors from the vectors of their items. See docs/labs/embed.md."""
