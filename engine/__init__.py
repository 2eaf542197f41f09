"""Stepglass's algorithms. Nothing here imports Qt."""

__version__ = "0.1.0"

APPLICATION_ID = "org.stepglass.Stepglass"  # by which Windows and macOS know the app
