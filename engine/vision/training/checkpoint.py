"""A training's finished stages as a file: numpy's zip of arrays. See docs/training-method.md."""

import io
import json
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from engine.core.errors import StepglassError
from engine.core.files import replacing
from engine.core.messages import msg
from engine.core.sources import Source
from engine.vision.cascade import LEAF, NODE
from engine.vision.training.mining import Mined
from engine.vision.training.parameters import TrainParameters
from engine.vision.training.patches import Patches
from engine.vision.training.run import Training
from engine.vision.training.stage import Stage

SUFFIX = ".checkpoint"
FORMAT_VERSION = 1
MAX_BYTES = 2**30

_OF_A_NODE = ("rects", "weights", "threshold", "votes")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, TypeError, ValueError)


def checkpoint_bytes(training: Training) -> bytes:
    facts = {
        "version": FORMAT_VERSION,
        "identity": training.identity,
        "settings": training.parameters.model_dump(),
        "ending": training.ending,
        "tested": training.tested,
        "stages": [
            [stage.threshold, stage.is_large, stage.mined.searched, stage.mined.fooled]
            for stage in training.stages
        ],
    }
    arrays: dict[str, Any] = {"positives": training.positives, "held_out": training.held_out}
    for number, stage in enumerate(training.stages):
        own = {"chosen": stage.chosen, "negatives": stage.mined.windows}
        own |= {name: stage.nodes[name] for name in _OF_A_NODE}
        arrays |= {f"{name}{number}": array for name, array in own.items()}
    stream = io.BytesIO()
    np.savez(stream, facts=json.dumps(facts), **arrays)
    return stream.getvalue()


def save_checkpoint(path: Path, training: Training) -> None:
    with replacing(path) as stream:
        stream.write(checkpoint_bytes(training))


def load_checkpoint(source: Source, identity: str) -> Training | None:
    """None if it belongs to other samples or settings."""
    with source.open() as stream:
        try:
            with np.load(stream, allow_pickle=False) as arrays:
                facts = json.loads(arrays["facts"].item())
                if sum(entry.file_size for entry in arrays.zip.infolist()) > MAX_BYTES:
                    raise ValueError(source.name)
                if facts["version"] <= FORMAT_VERSION:
                    return _training(facts, arrays) if facts["identity"] == identity else None
        except (*_DAMAGE, StepglassError) as error:
            raise StepglassError(
                msg(
                    "The saved training “{name}” is damaged. Delete it to start again.",
                    name=source.path or source.name,
                )
            ) from error
    raise StepglassError(
        msg("“{name}” was saved by a newer Stepglass. Update to go on with it.", name=source.name)
    )


def _training(facts: dict[str, Any], arrays: Any) -> Training:
    parameters = TrainParameters.checked(facts["settings"])

    def windows(name: str) -> np.ndarray:
        return np.asarray(arrays[name], np.uint8).reshape(-1, parameters.height, parameters.width)

    training = Training(parameters, facts["identity"], windows("positives"), windows("held_out"))
    for number, (threshold, is_large, searched, fooled) in enumerate(facts["stages"]):
        mined = Mined(windows(f"negatives{number}"), int(searched), int(fooled))
        stage = Stage.before_boosting(arrays[f"chosen{number}"], mined, bool(is_large))
        nodes = np.zeros(len(arrays[f"votes{number}"]), NODE)
        nodes["children"] = LEAF
        for name in _OF_A_NODE:
            nodes[name] = arrays[f"{name}{number}"]
        values = Patches(stage.samples(training.positives)).values(nodes)
        stage = replace(stage, nodes=nodes, values=values)
        training = training.with_stage(stage.with_threshold(stage.sums(), float(threshold)))
    searched, fooled = facts["tested"] or (0, 0)
    tested = (int(searched), int(fooled)) if searched else None
    return replace(training, ending=facts["ending"], tested=tested)
