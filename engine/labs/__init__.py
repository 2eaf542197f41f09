"""Small labs. Each says what to draw, and one page draws them all. See docs/labs.md."""
