"""How long a training may take, and how much memory."""

import math
from collections.abc import Sequence

from engine.core.messages import Message, msg
from engine.core.threads import thread_count
from engine.vision.training.features import count_features
from engine.vision.training.parameters import TrainParameters

# Measured on faces; docs/performance.md names the machine.
_SECONDS_A_VALUE, _SECONDS_A_FEATURE, _SECONDS_A_PIXEL = 1.6e-10, 1e-7, 3e-8
_FEATURES_A_STAGE_MORE = 4
_BYTES_TO_START = 250e6


def rounds_to_come(sizes: Sequence[int], parameters: TrainParameters) -> int:
    """From the stages so far, of which the last is still growing."""
    growth = max(sizes[-2] / (len(sizes) - 1), 1) if len(sizes) > 1 else _FEATURES_A_STAGE_MORE
    expected = _stage_sizes(growth, parameters)[len(sizes) - 1 :]
    return max(expected[0] - sizes[-1], 1) + sum(expected[1:])


def seconds_range(parameters: TrainParameters, background_pixels: int) -> tuple[float, float]:
    """For a rigid object that a few small stages find, and for one as varied as faces."""
    features = count_features(parameters.width, parameters.height, parameters.wide_lines)
    samples = parameters.num_pos + parameters.num_neg
    a_round = features * (_SECONDS_A_FEATURE + samples * _SECONDS_A_VALUE)
    a_search = background_pixels * _SECONDS_A_PIXEL * (8 if parameters.turn_backgrounds else 1)
    searches = max(parameters.small_stages - 5, 1)
    easy = sum(_stage_sizes(0.2, parameters)) * a_round + a_search
    hard = sum(_stage_sizes(_FEATURES_A_STAGE_MORE, parameters)) * a_round + searches * a_search
    return easy / thread_count(), hard / thread_count()


def bytes_needed(parameters: TrainParameters, background_pixels: int) -> float:
    features = count_features(parameters.width, parameters.height, parameters.wide_lines)
    corners = (parameters.width + 1) * (parameters.height + 1)
    samples = parameters.num_pos + parameters.num_neg
    values = 4 * samples * sum(_stage_sizes(_FEATURES_A_STAGE_MORE, parameters))
    windows = corners * (12 * samples + 2 * parameters.num_neg * parameters.all_stages)
    return _BYTES_TO_START + background_pixels + 50 * features + windows + values


def in_words(parameters: TrainParameters, background_pixels: int) -> Message:
    shortest, longest = map(duration, seconds_range(parameters, background_pixels))
    gigabytes = bytes_needed(parameters, background_pixels) / 1e9
    if str(shortest) == str(longest):
        return msg(
            "Expect about {time}, and {gigabytes:.1f} GB of memory.",
            time=longest,
            gigabytes=gigabytes,
        )
    return msg(
        "Expect {shortest} for a rigid object, {longest} for one as varied as faces, "
        "and {gigabytes:.1f} GB of memory.",
        shortest=shortest,
        longest=longest,
        gigabytes=gigabytes,
    )


def duration(seconds: float) -> Message:
    if seconds < 90:
        return msg("{n} s", n=math.ceil(seconds))
    if seconds < 5400:
        return msg("{n} min", n=round(seconds / 60))
    return msg("{n} h", n=round(seconds / 3600))


def _stage_sizes(growth: float, parameters: TrainParameters) -> list[int]:
    strictness = math.log(parameters.false_alarm) / math.log(0.5)
    small = [
        min(math.ceil(growth * strictness * (stage + 1)), parameters.max_features)
        for stage in range(parameters.small_stages)
    ]
    return small + [parameters.rounds] * (parameters.shape != "cascade")
