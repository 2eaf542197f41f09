"""What both parts of the lab export."""

import numpy as np
import polars as pl

from engine.core.messages import msg, tr
from engine.labs.lab import Output, table_output
from engine.labs.numbers import centre_and_scale
from engine.labs.ranks.contest import Epoch, prepared
from engine.labs.ranks.inputs import Task
from engine.labs.ranks.losses import Floats, rank_loss


def outputs_of(task: Task, alpha: Floats, epoch: Epoch, seed: int) -> list[Output]:
    def rows() -> pl.DataFrame:
        inputs, _, held = prepared(task, seed, 0)
        ranks, names = epoch.ranks[-1, 0], pl.Series(task.classes)
        return pl.DataFrame(
            {
                "row": task.row_numbers[held],
                "class": names.gather(task.labels[held]),
                "predicted": names.gather((inputs[held] @ epoch.weights).argmax(axis=1)),
                "rank": ranks,
                "loss": rank_loss(alpha, ranks),
            }
        ).sort("row")

    def model() -> pl.DataFrame:
        """In the units of the table's own columns."""
        centre, scale = centre_and_scale(task.values[prepared(task, seed, 0)[1]])
        slopes = epoch.weights[:-1] / scale[:, None]
        weights = np.vstack([slopes, epoch.weights[-1] - centre @ slopes])
        columns = {
            f"weight for {name}": own for name, own in zip(task.classes, weights.T, strict=True)
        }
        return pl.DataFrame({"column": [*task.columns, tr("constant")], **columns})

    return [
        table_output(msg("The held-out rows’ ranks…"), "ranks.csv", rows),
        table_output(msg("The model’s weights…"), "weights.csv", model),
    ]
