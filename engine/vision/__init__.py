"""Viola-Jones object detection. See docs/python.md."""

from engine.vision.cascade import Cascade
from engine.vision.cascade_writing import save_cascade
from engine.vision.cascade_xml import load_cascade
from engine.vision.detection import Detection, detect
from engine.vision.parameters import DetectParameters
from engine.vision.stock import stock_cascade
from engine.vision.training.trainer import train_cascade

__all__ = [
    "Cascade",
    "DetectParameters",
    "Detection",
    "detect",
    "load_cascade",
    "save_cascade",
    "stock_cascade",
    "train_cascade",
]
