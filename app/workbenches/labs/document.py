"""What the Labs tab works on. Each lab's settings are a field with the lab's name."""

from collections.abc import Mapping
from typing import Any

from pydantic import InstanceOf, NonNegativeInt, create_model

from engine.core.parameters import Parameters
from engine.core.sources import Source
from engine.labs.catalogue import LABS
from engine.labs.controls import Answer
from engine.labs.lab import Lab


class LabsDocument(Parameters):
    files: Mapping[str, Mapping[str, InstanceOf[Source]]] = {}  # by lab, and by slot
    choices: Mapping[str, Mapping[str, Answer]] = {}

    def files_used(self, lab: Lab) -> dict[str, Source]:
        files = self.files.get(lab.name, {})
        return {key: files[key] for key in lab.slots_used(getattr(self, lab.name), files)}


class LabsSelection(Parameters):
    picked: Mapping[str, NonNegativeInt | None] = {}  # by lab


_SETTINGS: dict[str, Any] = {lab.name: (type(lab.settings), lab.settings) for lab in LABS}
WithSettings = create_model("WithSettings", __base__=LabsDocument, **_SETTINGS)


def sample_with(**changes: object) -> LabsDocument:
    """Such as a lab's settings, under its name."""
    return WithSettings().changed(**changes)
