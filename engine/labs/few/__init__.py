"""Few positives: noise that separates them, and codes that help. See docs/labs/few.md."""
