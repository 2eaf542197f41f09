"""Lessons on distances, and learning a distance from pairs."""
