"""A training's finished stages as a file: numpy's zip of arrays. See docs/training-method.md."""

import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import Any, get_args

import numpy as np

from engine.core.errors import StepglassError
from engine.core.files import replacing
from engine.core.messages import msg
from engine.core.sources import Source
from engine.vision.cascade import LEAF, NODE
from engine.vision.training.mining import Mined
from engine.vision.training.parameters import TrainParameters
from engine.vision.training.patches import Patches
from engine.vision.training.run import Ending, Training, cascade_of
from engine.vision.training.stage import Stage
from engine.vision.training.vec import MAX_SAMPLES

SUFFIX = ".checkpoint"
FORMAT_VERSION = 1
MAX_BYTES = 2**30
MAX_VALUES = 2**30  # of features on samples, which are worked out again on opening

_OF_A_NODE = ("rects", "weights", "threshold", "votes")
_MAX_FACTS_BYTES = 2**20
_BOUNDED_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED  # others unpack all at once
_LARGEST_NUMBER = 1e9  # no sum of such weights or votes overflows
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, OverflowError),
    *(LookupError, TypeError, ValueError, SyntaxError, TokenError),  # the last two from a header
)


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
            with zipfile.ZipFile(stream) as archive:
                _expect(sum(entry.file_size for entry in archive.infolist()) <= MAX_BYTES)
                facts = json.loads(_array(archive, "facts", "U", _MAX_FACTS_BYTES).item())
                if facts["version"] <= FORMAT_VERSION:
                    return _training(facts, archive) if facts["identity"] == identity else None
        except _DAMAGE as error:
            raise StepglassError(
                msg(
                    "The saved training “{name}” is damaged. Delete it to start again.",
                    name=source.path or source.name,
                )
            ) from error
    raise StepglassError(
        msg("“{name}” was saved by a newer Stepglass. Update to go on with it.", name=source.name)
    )


def _expect(is_sound: object) -> None:
    if not is_sound:
        raise ValueError("no training could have written this")


def _array(archive: zipfile.ZipFile, name: str, kind: str, limit: int = MAX_BYTES) -> np.ndarray:
    """`np.load` would set aside as much memory as the header asks for, before reading any."""
    entry = archive.getinfo(f"{name}.npy")
    _expect(entry.file_size <= limit and entry.compress_type in _BOUNDED_METHODS)
    with archive.open(entry) as stream:
        _expect(np.lib.format.read_magic(stream) == (1, 0))
        shape, by_columns, dtype = np.lib.format.read_array_header_1_0(stream)
        _expect(dtype.kind == kind)
        flat = np.frombuffer(stream.read(entry.file_size), dtype)
    return flat.reshape(shape, order="F" if by_columns else "C").copy()


def _training(facts: dict[str, Any], archive: zipfile.ZipFile) -> Training:
    parameters = TrainParameters.checked(facts["settings"])
    _expect(len(facts["stages"]) <= parameters.all_stages)
    _expect(facts["ending"] in (None, *get_args(Ending)))

    def windows(name: str) -> np.ndarray:
        stack = _array(archive, name, "u")
        _expect(stack.itemsize == 1 and stack.shape[1:] == (parameters.height, parameters.width))
        return stack

    training = Training(parameters, facts["identity"], windows("positives"), windows("held_out"))
    _expect(len(training.positives) and len(training.held_out) <= MAX_SAMPLES)
    stages, values = [], 0
    for number, (threshold, is_large, *counts) in enumerate(facts["stages"]):
        chosen, nodes = _array(archive, f"chosen{number}", "i"), _nodes(archive, number)
        mined = Mined(windows(f"negatives{number}"), *_share(counts))
        _expect(chosen.ndim == 1 and 0 < len(chosen) <= parameters.num_pos and chosen.min() >= 0)
        _expect(0 < len(mined.windows) <= parameters.num_neg)
        _expect(len(nodes) <= (parameters.rounds if is_large else parameters.max_features))
        _expect(abs(threshold) < _LARGEST_NUMBER)
        values += len(nodes) * (len(chosen) + len(mined.windows) + len(training.held_out))
        stage = Stage.before_boosting(chosen, mined, bool(is_large))
        stages.append(replace(stage, nodes=nodes, threshold=float(threshold)))
    _expect(values <= MAX_VALUES)
    cascade_of(stages, parameters)  # checks every rectangle
    for stage in stages:
        patches = Patches(stage.samples(training.positives))
        measured = replace(stage, values=patches.values(stage.nodes))
        training = training.with_stage(measured.with_threshold(measured.sums(), stage.threshold))
    tested = _share(facts["tested"] or (0, 0))
    return replace(training, ending=facts["ending"], tested=tested if tested[0] else None)


def _nodes(archive: zipfile.ZipFile, stage: int) -> np.ndarray:
    fields = {
        name: _array(archive, f"{name}{stage}", NODE[name].base.kind, _MAX_FACTS_BYTES)
        for name in _OF_A_NODE
    }
    nodes = np.zeros(len(fields["votes"]), NODE)
    nodes["children"] = LEAF
    for name, field in fields.items():
        _expect(field.shape == nodes[name].shape and (np.abs(field) < _LARGEST_NUMBER).all())
        nodes[name] = field
    return nodes


def _share(counts: Sequence[Any]) -> tuple[int, int]:
    searched, fooled = map(int, counts)
    _expect(0 <= min(searched, fooled) <= max(searched, fooled) < 2**63)
    return searched, fooled
