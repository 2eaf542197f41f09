"""Gets the kernels compiled, or loaded from disk, at a moment when the user can be told so."""

from functools import cache

import polars as pl

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.trees.complexity import cost_complexity
from engine.trees.demonstrations import transform_bands
from engine.trees.gains import candidate_gains
from engine.trees.growing import grow
from engine.trees.layout import tidy
from engine.trees.parameters import GrowParameters
from engine.trees.path_errors import errors_along
from engine.trees.reach import unreached_by
from engine.trees.reduced_error import reduced_error
from engine.trees.walking import rows_at, travel, visible


def prepare_kernels(progress: Progress) -> None:
    progress.begin(msg("Preparing the trees (slow only the first time)"))
    prepare_all()


@cache
def prepare_all() -> None:
    """For setting up, so that the first launch has nothing to compile."""
    frame = pl.DataFrame({"x": [1.5, 2.5, 3.5, 4.5], "kind": list("abab"), "y": list("ppqq")})
    tree = grow(frame, "y")
    tree.predict(frame)
    path = cost_complexity(tree)
    path.ratios(None)
    errors_along(path, tree.rows)
    reduced_error(tree, tree.rows)
    candidate_gains(tree, 0, GrowParameters(), Progress())
    tidy(tree).room(visible(tree, None))
    unreached_by(tree, tree.rows)
    travel(tree, tree.problem.inputs.values[0])
    rows_at(tree, 1, tree.rows)
    transform_bands(tree, "square")
