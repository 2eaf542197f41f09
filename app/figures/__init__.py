"""Figures, animations and handouts, made from the same widgets that the window shows."""
