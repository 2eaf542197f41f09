"""Inputs that tests of both the engine and the app use."""

import re
from pathlib import Path

import cv2
import numpy as np
from hypothesis import settings

from benchmarks import face_set
from engine.images import read_image

ROOT = Path(__file__).resolve().parents[1]
DATA = face_set.DATA
WALL = ROOT / "resources/samples/photo-wall.jpg"
PORTRAIT = ROOT / "resources/samples/grace-hopper.jpg"
STICKER, STICKERS = (ROOT / "resources/samples" / name for name in ("sticker.png", "stickers.jpg"))
FACES_ON_THE_WALL = 4


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def write_video(path, frames=12, rate=30):
    """The portrait, moving right by 4 pixels a frame."""
    face = cv2.resize(read_image(PORTRAIT), (128, 150), interpolation=cv2.INTER_AREA)
    plain_name = path.with_name("being-written" + path.suffix)
    writer = cv2.VideoWriter(str(plain_name), cv2.VideoWriter.fourcc(*"mp4v"), rate, (320, 160))
    for frame in range(frames):
        picture = np.full((160, 320, 3), 128, np.uint8)
        left = 4 * frame % 190
        picture[5:155, left : left + 128] = face[..., ::-1]
        writer.write(picture)
    writer.release()
    return plain_name.rename(path)


def english_words():
    """Some 50,000 characters: those of the help pages, without their punctuation."""
    topics = sorted((ROOT / "resources" / "help" / "en").glob("*.md"))
    return " ".join(re.findall("[a-z]+", " ".join(each.read_text("utf-8") for each in topics)))
