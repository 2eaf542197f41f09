"""Every lab, in the order of the gallery."""

import os
from importlib import import_module

from engine.labs.lab import Lab

_NAMES = os.environ.get("LABS", "").split()

LABS: tuple[Lab, ...] = tuple(import_module(f"engine.labs.{name}.lab").LAB for name in _NAMES)
