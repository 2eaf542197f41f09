"""The built-in lessons on outliers and on gaps."""
