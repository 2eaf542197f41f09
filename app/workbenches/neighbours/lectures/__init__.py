"""The built-in lessons of the Neighbours tab."""
