"""The samples that the Train and Evaluate pages open on."""

from app.workbenches.detector.document import DetectorDocument, TrainingSet, sample
from engine.vision.annotations import Box, Marked

UNSEEN_PICTURE = "stickers.jpg"

_BACKGROUNDS = "photo-wall.jpg", "astronaut.jpg", "grace-hopper.jpg", "gravel.jpg"
_OBJECTS: dict[str, dict[str, tuple[Box, ...]]] = {
    "faces": {
        "photo-wall.jpg": (
            (158, 79, 86, 86),
            (467, 72, 86, 86),
            (656, 209, 46, 46),
            (666, 356, 30, 30),
            (826, 271, 48, 48),
        ),
        "astronaut.jpg": ((174, 68, 100, 100),),
        "grace-hopper.jpg": ((152, 112, 224, 224),),
    },
    "stickers": {
        UNSEEN_PICTURE: (
            (365, 28, 92, 92),
            (40, 250, 70, 70),
            (410, 370, 48, 48),
            (60, 40, 38, 38),
            (150, 420, 60, 60),
        )
    },
}


def built_in_backgrounds() -> tuple[Marked, ...]:
    return tuple(Marked(source=sample(name)) for name in _BACKGROUNDS)


def training_set(document: DetectorDocument) -> TrainingSet:
    if not document.uses_example:
        return document.own_samples
    return TrainingSet(
        positives=(Marked(source=sample("sticker.png")),),
        negatives=built_in_backgrounds(),
        mistakes=document.example_mistakes,
    )


def photos_to_test(document: DetectorDocument) -> tuple[Marked, ...]:
    if document.test_set == "own":
        return document.own_tests
    photos = _OBJECTS[document.test_set].items()
    return tuple(Marked(source=sample(name), boxes=boxes) for name, boxes in photos)
