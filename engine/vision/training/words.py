"""What a training came to, in words."""

from engine.core.messages import Message, counted, msg
from engine.vision.training.run import Training
from engine.vision.training.stage import Stage

_POOR_HIT_RATE = 0.7


def features(count: int) -> Message:
    return counted("{n:,} feature", "{n:,} features", count)


def one_in(rate: float) -> Message:
    if rate >= 0.001 or not rate:
        return msg("{rate:.1%}", rate=rate)
    return msg("1 in {n:,.0f}", n=float(f"{1 / rate:.2g}"))


def stage_words(stage: Stage, number: int) -> Message:
    return msg(
        "Stage {stage}, with {features}, keeps {hits:.1%} of its positives and lets {false:.1%} "
        "of its negatives slip.",
        stage=number + 1,
        features=features(len(stage.nodes)),
        hits=stage.hit_rate,
        false=stage.false_alarm,
    )


def summary(training: Training) -> Message:
    stages = counted("{n} stage", "{n} stages", len(training.stages))
    size = msg("{stages} with {features}", stages=stages, features=features(_size(training)))
    false = msg("about {rate} background windows", rate=one_in(training.false_alarm))
    if training.false_alarm >= 0.001:
        false = msg("about {rate:.1%} of the backgrounds", rate=training.false_alarm)
    elif training.tested and not training.tested[1]:
        false = msg("none of {n:,} background windows", n=training.tested[0])
    if training.held_out_rate is None:
        return msg("{size}: {false} pass.", size=size, false=false)
    return msg(
        "{size}: {hits:.1%} of the held-out positives pass, and {false}.",
        size=size,
        hits=training.held_out_rate,
        false=false,
    )


def cost_words(training: Training) -> Message:
    last = training.stages[-1]
    if last.is_large and len(training.stages) == 1:
        return msg("Every window that is not flat needs all {n}.", n=features(len(last.nodes)))
    if last.is_large:
        rival = msg("The large classifier alone would need {n:,}.", n=len(last.nodes))
    else:
        rival = msg("Without stages it would need all {n:,}.", n=_size(training))
    return msg(
        "A background window needs {cost:.1f} features on average. {rival}",
        cost=training.cost,
        rival=rival,
    )


def ending_words(training: Training) -> Message:
    if training.held_out_rate is not None and training.held_out_rate < _POOR_HIT_RATE:
        return msg(
            "It misses many objects that it has not seen. Give it more examples, box them all "
            "alike, or use fewer stages."
        )
    if training.ending == "stuck":
        return msg(
            "The negatives that are left look just like the object. Do the backgrounds show it?"
        )
    if not training.is_finished:
        return msg("This is as far as the training has come. It can go on.")
    if len(training.stages) < training.parameters.all_stages:
        return msg("The backgrounds hardly fool it any more. More would allow more stages.")
    return msg("It has all the stages that were asked for.")


def _size(training: Training) -> int:
    return sum(len(stage.nodes) for stage in training.stages)
