"""`detect`, trace included, against OpenCV's `detectMultiScale` at equal settings and threads."""

import argparse
from pathlib import Path

import cv2

from benchmarks.face_set import DATA
from benchmarks.inputs import mosaic
from benchmarks.timing import seconds
from engine.core.threads import set_thread_count, thread_count
from engine.images import to_grey
from engine.vision import detect, load_cascade
from engine.vision.stock import STOCK_CASCADES, stock_path

SIZES = {(320, 240): 12, (640, 480): 6, (1920, 1080): 2, (4000, 3000): 1}  # and how many pictures
USUAL = (
    "frontalface_alt",
    "frontalface_default",
    "profileface",
    "eye",
    "frontalface_alt2",
    "upperbody",
)


def compare(path: Path, sizes: dict) -> str:
    ours, rival = load_cascade(path), cv2.CascadeClassifier(str(path))
    kind = "LBP" if ours.kind == "lbp" else "trees" if ours.largest_tree > 1 else "stumps"
    cells = [path.stem.removeprefix("haarcascade_"), kind + ", tilted" * ours.has_tilted]
    for pictures in sizes.values():
        runs = (
            lambda pictures=pictures: [detect(each, ours).trace.frame(0) for each in pictures],
            lambda pictures=pictures: [rival.detectMultiScale(each, 1.1, 3) for each in pictures],
        )
        rounds = [[seconds(run) for run in runs] for _ in range(3 if len(pictures) > 1 else 2)]
        our_time, their_time = (min(times) for times in zip(*rounds, strict=True))
        cells.append(f"{their_time / our_time:.1f}× ({1000 * our_time / len(pictures):,.0f} ms)")
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=thread_count())
    parser.add_argument("--all", action="store_true", help="every cascade, at the two small sizes")
    arguments = parser.parse_args()
    set_thread_count(arguments.threads)
    cv2.setNumThreads(thread_count())
    chosen = list(SIZES.items())[: 2 if arguments.all else None]
    sizes = {
        size: [to_grey(mosaic(*size, seed=seed)) for seed in range(count)] for size, count in chosen
    }
    paths = [stock_path(name) for name in (STOCK_CASCADES if arguments.all else USUAL)]
    paths += sorted(
        (DATA / "cascades").glob("*.xml" if arguments.all else "lbpcascade_frontalface.xml")
    )
    print(
        f"| Cascade, {thread_count()} threads | Kind | {' | '.join(f'{w}×{h}' for w, h in sizes)} |"
    )
    print("|---" * (2 + len(sizes)) + "|")
    for path in paths:
        print(compare(path, sizes), flush=True)


if __name__ == "__main__":
    main()
