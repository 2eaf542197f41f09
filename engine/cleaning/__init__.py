"""Cleaning a table by a list of actions. See docs/recipes.md."""
