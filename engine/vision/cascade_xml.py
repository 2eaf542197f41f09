"""Reads OpenCV's cascade files, in the new layout and the old."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from typing import Literal
from xml.etree.ElementTree import Element

import numpy as np

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.sources import Source, as_source
from engine.vision.cascade import LEAF, NODE, Cascade, check_feature_count, feature_fault
from engine.vision.opencv_xml import parse_xml

MAX_FILE_BYTES = 32 * 2**20  # the largest stock cascade has 2.6 MB

_NO_SUBSET = (0,) * 8

_Branch = tuple[int, float]  # the child or LEAF, and the vote
_Node = tuple[object, ...]  # a row of NODE
_Stage = tuple[float, list[_Node]]


@dataclass(frozen=True)
class _Feature:
    rects: list[list[int]]
    weights: list[float]
    tilted: bool = False

    def node(
        self, place: int, threshold: float, subset: tuple[int, ...], left: _Branch, right: _Branch
    ) -> _Node:
        children, votes = zip(left, right, strict=True)
        return self.rects, self.weights, self.tilted, threshold, subset, children, votes, place


def load_cascade(path: str | PathLike[str] | Source) -> Cascade:
    """Read a Haar or LBP cascade. A faulty file raises `StepglassError`, which names the fault."""
    source = as_source(path)
    data = source.read(limit=MAX_FILE_BYTES)
    try:
        return _parse(source.name, data)
    except StepglassError as error:
        raise StepglassError(
            msg(
                "“{name}” cannot be used as a cascade: {fault}. "
                "Choose a complete Haar or LBP cascade in OpenCV’s XML format.",
                name=source.name,
                fault=error.message,
            )
        ) from error


@lru_cache(maxsize=8)
def _parse(name: str, data: bytes) -> Cascade:
    if not data.strip():
        raise StepglassError(msg("the file is empty"))
    root = parse_xml(data)
    if root.tag != "opencv_storage" or len(root) == 0 or root[0].find("stages") is None:
        raise StepglassError(msg("it is XML, but holds no cascade"))
    top = root[0]
    kind: Literal["haar", "lbp"] = "haar"
    if top.find("size") is not None:
        width, height = _whole(_numbers(top, "size", 2))
        stages = [_old_stage(stage) for stage in _child(top, "stages")]
    else:
        kind = _feature_kind(top)
        width, height = _whole(_numbers(top, "width", 1) + _numbers(top, "height", 1))
        stages = list(_new_stages(top, kind))
    with np.errstate(over="ignore"):  # what overflows is refused as not finite
        nodes = [np.array(stage_nodes, NODE) for _, stage_nodes in stages]
        thresholds = np.array([threshold for threshold, _ in stages], np.float32)
    starts = np.cumsum([0, *map(len, nodes)])
    every_node = np.concatenate([np.empty(0, NODE), *nodes])
    return Cascade(name, kind, width, height, every_node, starts, thresholds)


def _feature_kind(top: Element) -> Literal["haar", "lbp"]:
    kind = (_child(top, "featureType").text or "").strip().strip('"').upper()
    if kind not in ("HAAR", "LBP"):
        raise StepglassError(msg("its features are of the type “{kind}”", kind=kind[:20]))
    return "haar" if kind == "HAAR" else "lbp"


def _new_stages(top: Element, kind: str) -> Iterator[_Stage]:
    read_feature = _haar_feature if kind == "haar" else _lbp_feature
    features = [read_feature(feature) for feature in _child(top, "features")]
    earlier = 0
    for number, stage in enumerate(_child(top, "stages"), 1):
        nodes: list[_Node] = []
        for tree in _child(stage, "weakClassifiers"):
            try:
                nodes.extend(_new_tree(tree, features, kind))
            except StepglassError as error:
                fault = msg("is faulty: {fault}", fault=error.message)
                raise feature_fault(number, len(nodes) + 1, fault) from error
            check_feature_count(earlier + len(nodes), 1)  # at once: a node takes only 8 bytes here
        earlier += len(nodes)
        yield _numbers(stage, "stageThreshold", 1)[0], nodes


def _new_tree(tree: Element, features: list[_Feature], kind: str) -> Iterator[_Node]:
    per_node = 4 if kind == "haar" else 11
    numbers = _numbers(tree, "internalNodes")
    if not numbers or len(numbers) % per_node:
        raise StepglassError(msg("<internalNodes> needs {n} numbers for each node", n=per_node))
    leaves = _numbers(tree, "leafValues", len(numbers) // per_node + 1)

    def branch(index: int) -> _Branch:
        if index > 0:
            return index, 0.0
        if -index >= len(leaves):
            raise StepglassError(msg("leaf index {index} is out of range", index=-index))
        return LEAF, leaves[-index]

    for place, start in enumerate(range(0, len(numbers), per_node)):
        left, right, index = _whole(numbers[start : start + 3])
        if not 0 <= index < len(features):
            raise StepglassError(
                msg(
                    "feature index {index} is out of range, as the file lists {n:,}",
                    index=index,
                    n=len(features),
                )
            )
        test = numbers[start + 3 : start + per_node]
        threshold, subset = (test[0], _NO_SUBSET) if kind == "haar" else (0.0, tuple(_whole(test)))
        yield features[index].node(place, threshold, subset, branch(left), branch(right))


def _old_stage(stage: Element) -> _Stage:
    # <parent> and <next> are left unread: like OpenCV 4, we run the stages as one chain.
    nodes = [
        _haar_feature(_child(node, "feature")).node(
            place,
            _numbers(node, "threshold", 1)[0],
            _NO_SUBSET,
            _old_branch(node, "left"),
            _old_branch(node, "right"),
        )
        for tree in _child(stage, "trees")
        for place, node in enumerate(tree)
    ]
    return _numbers(stage, "stage_threshold", 1)[0], nodes


def _old_branch(node: Element, side: str) -> _Branch:
    if node.find(f"{side}_node") is None:
        return LEAF, _numbers(node, f"{side}_val", 1)[0]
    # No child can be node 0, so a negative index is refused with it, not taken for a leaf.
    return max(0, _whole(_numbers(node, f"{side}_node", 1))[0]), 0.0


def _haar_feature(feature: Element) -> _Feature:
    rects = [_numbers_in(rect, "rects", 5) for rect in _child(feature, "rects")]
    if not 1 <= len(rects) <= 3:
        raise StepglassError(msg("a feature has {n} rectangles, not 1 to 3", n=len(rects)))
    rects += [[0.0] * 5] * (3 - len(rects))
    tilted = feature.find("tilted") is not None and _numbers(feature, "tilted", 1) != [0]
    return _Feature([_whole(rect[:4]) for rect in rects], [rect[4] for rect in rects], tilted)


def _lbp_feature(feature: Element) -> _Feature:
    return _Feature([_whole(_numbers(feature, "rect", 4)), [0] * 4, [0] * 4], [1.0, 0.0, 0.0])


def _child(parent: Element, tag: str) -> Element:
    child = parent.find(tag)
    if child is None:
        raise StepglassError(msg("a <{tag}> entry is missing", tag=tag))
    return child


def _numbers(parent: Element, tag: str, count: int | None = None) -> list[float]:
    return _numbers_in(_child(parent, tag), tag, count)


def _numbers_in(element: Element, tag: str, count: int | None) -> list[float]:
    try:
        numbers = list(map(float, (element.text or "").split()))
    except ValueError as error:
        raise StepglassError(msg("<{tag}> holds text that is not a number", tag=tag)) from error
    if count is not None and len(numbers) != count:
        raise StepglassError(
            msg(
                "<{tag}> holds {n} numbers instead of {count}", tag=tag, n=len(numbers), count=count
            )
        )
    return numbers


def _whole(numbers: list[float]) -> list[int]:
    for number in numbers:
        if not (number.is_integer() and -(2**31) <= number < 2**31):
            raise StepglassError(msg("{n:g} is out of range for a position or an index", n=number))
    return list(map(int, numbers))
