"""A short built-in lesson for each lab."""
