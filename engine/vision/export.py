"""What a detection leaves behind: an annotated picture, crops, and a table of boxes."""

import csv
import io
import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.core.errors import StepglassError
from engine.core.files import replacing, spreadsheet_text, unused_path
from engine.core.messages import msg, numeral
from engine.core.progress import Progress
from engine.images import Picture, write_image
from engine.vision.grouping import Boxes

MAX_CROPS = 5000  # of one picture

_BOX_COLUMNS = ("x", "y", "width", "height", "confidence")
_GREEN, _BLACK = (0, 208, 150), (0, 0, 0)


@dataclass(frozen=True, eq=False)
class Finding:
    """The boxes of one picture, without the picture or the trace."""

    file: str
    frame: int | None  # of a video, from 1
    boxes: Boxes
    scores: NDArray[np.float64]

    @property
    def stem(self) -> str:
        stem = Path(self.file).stem
        return stem if self.frame is None else f"{stem}-frame-{self.frame}"

    def rows(self) -> list[list[float]]:
        return [
            [*box, round(score, 3)]
            for box, score in zip(self.boxes.tolist(), self.scores.tolist(), strict=True)
        ]


def annotated(picture: Picture, finding: Finding) -> Picture:
    canvas = np.dstack([picture] * 3) if picture.ndim == 2 else picture.copy()
    line = max(1, round(max(picture.shape[:2]) / 400))
    font, size = cv2.FONT_HERSHEY_SIMPLEX, 0.2 + 0.2 * line
    for x, y, width, height, score in reversed(finding.rows()):
        x, y, label = int(x), int(y), numeral(score, ".1f")
        cv2.rectangle(canvas, (x, y, int(width), int(height)), _GREEN, line + 1)
        (across, up), _ = cv2.getTextSize(label, font, size, 1 + line // 3)
        top = max(y - up - 4 * line, 0)
        cv2.rectangle(canvas, (x, top, across + 4 * line, up + 4 * line), _GREEN, cv2.FILLED)
        baseline = (x + 2 * line, top + up + 2 * line)
        cv2.putText(canvas, label, baseline, font, size, _BLACK, 1 + line // 3, cv2.LINE_AA)
    return canvas


def write_annotated_into(folder: Path, picture: Picture, finding: Finding) -> None:
    suffix = ".png" if Path(finding.file).suffix.lower() in (".png", ".gif", ".bmp") else ".jpg"
    write_image(unused_path(folder / f"{finding.stem}-boxes{suffix}"), annotated(picture, finding))


def write_crops(folder: Path, picture: Picture, finding: Finding, progress: Progress) -> None:
    """One PNG a box, numbered from the surest. Files that are there already are kept."""
    if len(finding.boxes) > MAX_CROPS:
        raise StepglassError(
            msg(
                "“{name}” has {n:,} boxes, and the limit for crops is {limit:,}. "
                "Ask for more neighbours or more stages.",
                name=finding.file,
                n=len(finding.boxes),
                limit=MAX_CROPS,
            )
        )
    for number, (x, y, width, height) in enumerate(finding.boxes.tolist()):
        progress.advance(number, len(finding.boxes))
        path = unused_path(folder / f"{finding.stem}-{number + 1}.png")
        write_image(path, picture[y : y + height, x : x + width])


def boxes_csv(findings: list[Finding]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(("file", "frame", *_BOX_COLUMNS))
    for finding in findings:
        writer.writerows(
            [spreadsheet_text(finding.file), finding.frame, *row] for row in finding.rows()
        )
    return text.getvalue()


def boxes_json(findings: list[Finding]) -> str:
    entries = [
        {
            "file": finding.file,
            "frame": finding.frame,
            "boxes": [dict(zip(_BOX_COLUMNS, row, strict=True)) for row in finding.rows()],
        }
        for finding in findings
    ]
    return json.dumps(entries, indent=1) + "\n"


def write_boxes(path: Path, findings: list[Finding]) -> None:
    """CSV or JSON, as the name says."""
    check_boxes_name(path)
    if path.suffix.lower() == ".json":
        content = boxes_json(findings).encode()
    else:  # with a byte-order mark, or Excel garbles names that are not ASCII
        content = boxes_csv(findings).encode("utf-8-sig", "replace")
    with replacing(path) as stream:
        stream.write(content)


def check_boxes_name(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".json"):
        raise StepglassError(
            msg("Nothing was saved: end the name “{name}” with .csv or .json.", name=path.name)
        )
