"""A learned matrix as a file."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engine.core.files import refuse_to_overwrite, replacing, spreadsheet_text
from engine.core.messages import Message, msg
from engine.core.progress import Progress
from engine.neighbours.metrics.contrastive import Floats


def save_matrix(
    matrix: Floats, columns: Sequence[str], path: Path, source: Path | None, _: Progress
) -> Message:
    """As .npy, or else as CSV under the columns' names."""
    refuse_to_overwrite(path, [source])
    with replacing(path) as stream:
        if path.suffix.lower() == ".npy":
            np.save(stream, matrix)
        else:
            text = io.StringIO()
            csv.writer(text).writerows([list(map(spreadsheet_text, columns)), *matrix.tolist()])
            stream.write(text.getvalue().encode())
    return msg("Saved “{name}”.", name=path.name)
