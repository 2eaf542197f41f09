"""Learning from made-up labels. See docs/labs/rules.md."""
