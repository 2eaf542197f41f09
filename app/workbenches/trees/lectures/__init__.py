"""The built-in lesson on growing and pruning a tree."""
