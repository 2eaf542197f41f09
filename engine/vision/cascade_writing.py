"""Writes a cascade of single Haar features in OpenCV's XML format."""

from os import PathLike
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from engine.core.errors import StepglassError
from engine.core.files import replacing
from engine.core.messages import msg
from engine.vision.cascade import Cascade


def save_cascade(path: str | PathLike[str], cascade: Cascade) -> None:
    content = cascade_xml(cascade)
    with replacing(Path(path)) as stream:
        stream.write(content)


def cascade_xml(cascade: Cascade) -> bytes:
    if cascade.kind != "haar" or cascade.largest_tree > 1:
        raise StepglassError(msg("Only a Haar cascade without trees can be saved."))
    root = Element("opencv_storage")
    top = SubElement(root, "cascade", type_id="opencv-cascade-classifier")
    _add(top, stageType="BOOST", featureType="HAAR", height=cascade.height, width=cascade.width)
    _add(SubElement(top, "stageParams"), maxWeakCount=np.diff(cascade.stage_starts).max())
    _add(SubElement(top, "featureParams"), maxCatCount=0)
    _add(top, stageNum=cascade.stage_count)
    stages, features = SubElement(top, "stages"), SubElement(top, "features")
    for number, threshold in enumerate(cascade.stage_thresholds):
        stage, nodes = SubElement(stages, "_"), cascade.nodes[cascade.stage_nodes(number)]
        _add(stage, maxWeakCount=len(nodes), stageThreshold=_real(threshold))
        classifiers = SubElement(stage, "weakClassifiers")
        for node in nodes:
            _add(
                SubElement(classifiers, "_"),
                internalNodes=f"0 -1 {len(features)} {_real(node['threshold'])}",
                leafValues=" ".join(map(_real, node["votes"])),
            )
            _add_feature(SubElement(features, "_"), node)
    indent(root)
    return b'<?xml version="1.0"?>\n' + tostring(root) + b"\n"


def _add_feature(feature: Element, node: np.void) -> None:
    rects = SubElement(feature, "rects")
    for rect, weight in zip(node["rects"].tolist(), node["weights"], strict=True):
        if weight:
            _add(rects, _=" ".join([*map(str, rect), _real(weight)]))
    _add(feature, tilted=int(node["tilted"]))


def _add(parent: Element, **children: object) -> None:
    for tag, value in children.items():
        SubElement(parent, tag).text = str(value)


def _real(number: np.float32) -> str:
    """Digits enough to read the same number back, and a point, by which OpenCV knows it."""
    return np.format_float_scientific(number, trim="0")
