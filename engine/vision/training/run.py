"""A training: mine negatives, boost a stage, and again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.vision.cascade import Cascade
from engine.vision.training.estimate import rounds_to_come
from engine.vision.training.features import Feature
from engine.vision.training.mining import Mined, mine
from engine.vision.training.parameters import TrainParameters
from engine.vision.training.patches import Patches, Stack
from engine.vision.training.samples import Samples
from engine.vision.training.stage import Stage, boost

Ending = Literal["used_up", "stuck"]

_TO_TEST = 100  # windows that pass; enough to give their rate within about a tenth
_HOPELESS = 0.98  # a stage that lets this much slip has found nothing to go by


@dataclass(frozen=True, eq=False)
class Training:
    """Finished, or as far as it has come. It needs none of the files that it began with."""

    parameters: TrainParameters
    identity: str  # of the inputs and the settings that decide each stage
    positives: Stack
    held_out: Stack
    stages: tuple[Stage, ...] = ()
    held_out_passed: tuple[int, ...] = ()  # after each stage
    growing: Stage | None = None
    ending: Ending | None = None  # why no further stage can be trained
    tested: tuple[int, int] | None = None  # fresh windows searched, and those that passed it all

    @staticmethod
    def of(samples: Samples, parameters: TrainParameters, identity: str) -> "Training":
        return Training(parameters, identity, samples.positives, samples.held_out)

    @property
    def is_finished(self) -> bool:
        is_last = self.stages and self.stages[-1].is_large
        return bool(self.ending or is_last or len(self.stages) >= self.parameters.all_stages)

    @cached_property
    def cascade(self) -> Cascade:
        if not self.stages:
            raise StepglassError(msg("No stage has been trained yet."))
        return cascade_of(self.stages, self.parameters)

    @property
    def held_out_rate(self) -> float | None:
        """The share of the positives that it never saw that pass every stage."""
        known = self.stages and len(self.held_out)
        return self.held_out_passed[-1] / len(self.held_out) if known else None

    @property
    def false_alarm(self) -> float:
        """Measured, or until then the product of the stages' rates on their own negatives."""
        if self.tested and self.tested[0]:
            return self.tested[1] / self.tested[0]
        return float(np.prod([stage.false_alarm for stage in self.stages]))

    @property
    def cost(self) -> float:
        """The features that a background window meets on average, by the stages' own rates."""
        reach = np.cumprod([1, *(stage.false_alarm for stage in self.stages)])[:-1]
        return float(reach @ [len(stage.nodes) for stage in self.stages])

    def with_stage(self, stage: Stage) -> "Training":
        stages = (*self.stages, stage)
        alive = len(passing(self.held_out, stages))
        return replace(
            self,
            stages=stages,
            held_out_passed=(*self.held_out_passed, alive),
            growing=None,
            tested=None,
        )

    def under(self, parameters: TrainParameters) -> "Training":
        """For settings with the same identity: they may ask for fewer stages, or more."""
        if self.positives.shape[1:] != (parameters.height, parameters.width):
            raise StepglassError(msg("The saved training is for a window of another size."))
        most = parameters.all_stages
        beyond = [(each.mined.searched, each.mined.fooled) for each in self.stages[most:]]
        return replace(
            self,
            parameters=parameters,
            stages=self.stages[:most],
            tested=beyond[0] if beyond else self.tested,
            held_out_passed=self.held_out_passed[:most],
            ending=self.ending if len(self.stages) < most else None,
        )


def passing(stack: Stack, stages: Sequence[Stage]) -> np.ndarray:
    """Which of the windows get through all the stages."""
    patches, alive = Patches(stack), np.ones(len(stack), bool)
    for stage in stages if len(stack) else ():
        alive &= stage.passes(patches)
    return np.flatnonzero(alive)


def go_on(
    training: Training, samples: Samples, watch: Callable[[Training], object], progress: Progress
) -> Training:
    """Train the stages that are missing. `watch` is told of every round and stage."""
    parameters, quiet = training.parameters, progress.silent()
    progress.begin(msg("Training"))
    resumed_at = len(training.stages)
    positives = passing(training.positives, training.stages)
    patches = samples.patches[passing(samples.patches, training.stages)]
    while not training.is_finished:
        number = len(training.stages) + 1
        progress.activity = msg("Mining negatives for stage {stage}", stage=number)
        stage = _next_stage(training, samples, positives, patches, quiet)
        if stage is None:
            watch(training := replace(training, ending="used_up"))
            break
        progress.activity = msg("Training stage {stage}", stage=number)
        watch(replace(training, growing=stage))
        for stage in boost(stage, training.positives, parameters, quiet):  # noqa: B020
            sizes = [len(each.nodes) for each in (*training.stages, stage)]
            done = sum(sizes[resumed_at:])
            progress.advance(done, done + rounds_to_come(sizes, parameters))
            watch(replace(training, growing=stage))
        if stage.false_alarm > _HOPELESS:
            training = replace(training, ending="stuck")
        else:
            training = training.with_stage(stage)
            positives = positives[passing(training.positives[positives], [stage])]
            patches = patches[passing(patches, [stage])]
        watch(training)
    if training.stages and training.tested is None:
        progress.activity = msg("Testing on fresh windows")
        random, turned = (
            np.random.default_rng([parameters.seed, 2**16]),
            parameters.turn_backgrounds,
        )
        fresh = mine(samples, training.cascade, patches, _TO_TEST, turned, random, quiet)
        watch(training := replace(training, tested=(fresh.searched, fresh.fooled)))
    return training


def first_stage(training: Training, samples: Samples, progress: Progress) -> Stage | None:
    """With its samples, before any boosting."""
    everyone = np.arange(len(training.positives))
    return _next_stage(training, samples, everyone, samples.patches, progress)


def _next_stage(
    training: Training, samples: Samples, positives: np.ndarray, patches: Stack, progress: Progress
) -> Stage | None:
    parameters, stages = training.parameters, training.stages
    random = np.random.default_rng([parameters.seed, len(stages)])  # the same after a break
    cascade, wanted = cascade_of(stages, parameters), parameters.num_neg
    mined = mine(samples, cascade, patches, wanted, parameters.turn_backgrounds, random, progress)
    is_large = len(stages) == parameters.small_stages
    if len(mined.windows) < (max(wanted // 20, 10) if stages else 1):
        if parameters.shape != "both" or not stages:
            return None
        # The large classifier still gets its turn, on the hardest negatives that there were.
        earlier = [stage.mined.windows for stage in reversed(stages)]
        windows = np.concatenate([mined.windows, *earlier])[:wanted]
        mined, is_large = Mined(windows, mined.searched, mined.fooled), True
    return Stage.before_boosting(positives[: parameters.num_pos], mined, is_large)


def cascade_of(stages: Sequence[Stage], parameters: TrainParameters) -> Cascade:
    """Without stages, one that lets everything through."""
    nodes = [stage.nodes for stage in stages] or [Feature.within("checker", 0, 0, 2, 2).node()]
    thresholds = np.array([stage.threshold for stage in stages] or [-1], np.float32)
    starts, size = np.cumsum([0, *map(len, nodes)]), (parameters.width, parameters.height)
    return Cascade("trained", "haar", *size, np.concatenate(nodes), starts, thresholds)
