"""The singular value decomposition, and three uses of it. See docs/labs/svd.md."""
