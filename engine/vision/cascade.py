"""A trained cascade: stages of small decision trees whose nodes each test one feature."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.messages import Message, msg

MAX_STAGES = 250  # a window's fate has to fit in a byte
MAX_WINDOW_SIDE = 512
MAX_FEATURES, MAX_TREE = 250_000, 1000  # the largest stock cascade has 8,468; its trees have 1 to 3
LEAF = -1

NODE = np.dtype(
    [
        ("rects", np.int32, (3, 4)),  # x, y, width, height; LBP: the first cell of its 3 x 3 grid
        ("weights", np.float32, 3),  # 0 for a rectangle that is not used
        ("tilted", np.bool_),  # turned 45 degrees clockwise about (x, y)
        ("threshold", np.float32),  # Haar: a lower value goes left
        ("subset", np.int32, 8),  # LBP: one bit for each of the 256 codes; a set bit goes left
        ("children", np.int32, 2),  # left, right: the next node, counted from the root, or LEAF
        ("votes", np.float32, 2),  # left, right: the vote at a leaf, else 0
        ("place", np.int32),  # in its tree; 0 is the root
    ]
)


@dataclass(frozen=True, eq=False)
class Cascade:
    """Checked when it is made, so that kernels can trust every rectangle and index."""

    name: str
    kind: Literal["haar", "lbp"]
    width: int
    height: int
    nodes: NDArray[np.void]
    stage_starts: NDArray[np.int64]  # stage s owns nodes[stage_starts[s] : stage_starts[s + 1]]
    stage_thresholds: NDArray[np.float32]

    def __post_init__(self) -> None:
        self._check_shape()
        self._check_nodes()
        for array in (self.nodes, self.stage_starts, self.stage_thresholds):
            array.setflags(write=False)

    @property
    def stage_count(self) -> int:
        return len(self.stage_thresholds)

    @cached_property
    def has_tilted(self) -> bool:
        return bool(self.nodes["tilted"].any())

    @cached_property
    def largest_tree(self) -> int:
        return int(self.nodes["place"].max()) + 1

    def stage_of(self, node: int) -> int:
        return int(np.searchsorted(self.stage_starts, node, side="right")) - 1

    def stage_nodes(self, stage: int) -> slice:
        return slice(int(self.stage_starts[stage]), int(self.stage_starts[stage + 1]))

    def _check_shape(self) -> None:
        if not (3 <= self.width <= MAX_WINDOW_SIDE and 3 <= self.height <= MAX_WINDOW_SIDE):
            raise StepglassError(
                msg(
                    "its window is {width}×{height} pixels, but each side must be 3 to {limit}",
                    width=self.width,
                    height=self.height,
                    limit=MAX_WINDOW_SIDE,
                )
            )
        if not 1 <= self.stage_count <= MAX_STAGES:
            raise StepglassError(
                msg(
                    "it has {n} stages, but needs 1 to {limit}",
                    n=self.stage_count,
                    limit=MAX_STAGES,
                )
            )
        check_feature_count(len(self.nodes), int(self.nodes["place"].max(initial=0)) + 1)
        starts = self.stage_starts
        complete = len(starts) == self.stage_count + 1 and starts[-1] == len(self.nodes)
        if not complete or starts[0] != 0 or (np.diff(starts) < 1).any():
            raise StepglassError(msg("one of its stages has no features"))
        if not np.isfinite(self.stage_thresholds).all():
            raise StepglassError(msg("the threshold of a stage is not a finite number"))

    def _check_nodes(self) -> None:
        nodes = self.nodes
        numbers = np.column_stack([nodes["weights"], nodes["threshold"], nodes["votes"]])
        self._refuse(~np.isfinite(numbers).all(axis=1), msg("has a number that is not finite"))
        self._refuse(
            self._rects_outside().any(axis=1),
            msg("has a rectangle outside the {w}×{h} window", w=self.width, h=self.height),
        )
        place, children = nodes["place"], nodes["children"]
        tree = np.cumsum(place == 0)
        size = np.bincount(tree)[tree]
        in_tree = (children > place[:, None]) & (children < size[:, None])
        stray = (~in_tree & (children != LEAF)).any(axis=1) | (place < 0) | (place >= size)
        self._refuse(stray, msg("points to a node index that is out of range"))
        roots = np.arange(len(nodes)) - place
        parents = np.bincount((roots[:, None] + children)[in_tree], minlength=len(nodes))
        self._refuse(parents != (place > 0), msg("is not joined to its tree by exactly one branch"))

    def _rects_outside(self) -> NDArray[np.bool_]:
        x, y, width, height = np.moveaxis(self.nodes["rects"].astype(np.int64), 2, 0)
        tilted = self.nodes["tilted"][:, None]
        cells = 3 if self.kind == "lbp" else 1
        left = np.where(tilted, x - height, x)
        bottom = np.where(tilted, y + width + height, y + cells * height)
        negative = np.minimum.reduce([left, y, width, height]) < 0
        return np.asarray(negative | (x + cells * width > self.width) | (bottom > self.height))

    def _refuse(self, faulty: NDArray[np.bool_] | np.bool_, fault: Message) -> None:
        if faulty.any():
            node = int(faulty.argmax())
            stage = self.stage_of(node)
            raise feature_fault(stage + 1, node - self.stage_nodes(stage).start + 1, fault)


def check_feature_count(in_all: int, in_a_tree: int) -> None:
    if in_all > MAX_FEATURES or in_a_tree > MAX_TREE:
        raise StepglassError(
            msg(
                "its features pass the limit of {most:,} in all, or {tree:,} in one tree",
                most=MAX_FEATURES,
                tree=MAX_TREE,
            )
        )


def feature_fault(stage: int, feature: int, fault: Message) -> StepglassError:
    return StepglassError(
        msg("feature {feature} of stage {stage} {fault}", feature=feature, stage=stage, fault=fault)
    )
