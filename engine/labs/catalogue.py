"""Every lab, in the order of the gallery."""

from importlib import import_module

from engine.labs.lab import Lab

_NAMES = "beam", "svd", "forecast", "variance", "ranks", "few", "embed", "rules", "worth"

LABS: tuple[Lab, ...] = tuple(import_module(f"engine.labs.{name}.lab").LAB for name in _NAMES)
