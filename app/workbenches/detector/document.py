"""What the Detector tab works on, and what is picked in it."""

from functools import cache
from typing import Annotated, Literal

from pydantic import Field, InstanceOf

from engine.core.messages import msg
from engine.core.parameters import Parameters
from engine.core.sources import Source, sample_source
from engine.images.video import MAX_FRAMES
from engine.vision.annotations import Box, Marked
from engine.vision.evaluation import EVALUATE_PARAMETERS, EvaluateParameters
from engine.vision.parameters import PHOTO_PARAMETERS, DetectParameters
from engine.vision.stock import DEFAULT_CASCADE
from engine.vision.training.features import Family
from engine.vision.training.parameters import TrainParameters

SAMPLES = {
    "photo-wall.jpg": msg("Sample: photo wall"),
    "astronaut.jpg": msg("Sample: astronaut"),
    "grace-hopper.jpg": msg("Sample: Grace Hopper"),
    "stickers.jpg": msg("Sample: stickers"),
}

sample = cache(sample_source)

_Position = Annotated[float, Field(ge=-1e9, le=1e9)]
_Index = Annotated[int, Field(ge=0, le=10**9)]
_Whole = Annotated[int, Field(ge=-(10**9), le=10**9)]


class TrainingSet(Parameters):
    positives: tuple[Marked, ...] = ()
    negatives: tuple[Marked, ...] = ()
    mistakes: tuple[InstanceOf[Source], ...] = ()  # wrong boxes that were sent back


class DetectorDocument(Parameters):
    inputs: Annotated[tuple[InstanceOf[Source], ...], Field(min_length=1)] = (
        sample("photo-wall.jpg"),
    )
    current: _Index = 0
    frame: Annotated[int, Field(ge=0, le=MAX_FRAMES)] = 0  # if the current input is a video
    cascade: str | InstanceOf[Source] = DEFAULT_CASCADE  # a stock name, or the user's file
    settings: DetectParameters = PHOTO_PARAMETERS
    uses_example: bool = True
    example_mistakes: tuple[InstanceOf[Source], ...] = ()
    own_samples: TrainingSet = TrainingSet()
    train_settings: TrainParameters = TrainParameters()
    trained: InstanceOf[Source] | None = None  # the checkpoint of the last training
    test_set: Literal["faces", "stickers", "own"] = "faces"
    own_tests: tuple[Marked, ...] = ()
    test_settings: EvaluateParameters = EVALUATE_PARAMETERS

    @property
    def source(self) -> Source:
        return self.inputs[min(self.current, len(self.inputs) - 1)]


class DetectorSelection(Parameters):
    """None leaves the choice to the page, which then shows the surest box."""

    spot: tuple[_Position, _Position, Annotated[float, Field(gt=0)]] | None = None
    rectangle: tuple[_Whole, _Whole, _Whole, _Whole] | None = None  # on the integral image
    heat_size: _Whole | None = None  # None for all sizes
    heat_on_picture: bool = False
    features_on_window: bool = True
    train_view: Literal["steps", "playground", "boxes"] = "steps"
    family: Family = "horizontal_edge"  # of the playground's feature
    drawn: Box | None = None  # and its rectangle
    sample: tuple[_Index, _Index] | None = None  # a stage, and one of its samples
    boxed_photo: _Index = 0  # of those on which boxes are drawn for training
    test_photo: tuple[_Index, _Index] | None = (
        None  # a step of the evaluation, and the photo turned to
    )
