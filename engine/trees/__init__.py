"""Decision trees: growing and pruning. See docs/tree-methods.md."""
