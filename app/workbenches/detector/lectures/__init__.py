"""The Detector's built-in lessons."""
