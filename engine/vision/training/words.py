"""What a training came to, in words."""

from engine.core.messages import Message, counted, msg
from engine.vision.training.run import Training
from engine.vision.training.stage import Stage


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
    if training.held_out_rate is None:
        return msg(
            "{size}; about {false} of the backgrounds pass.", size=size, false=_rate(training)
        )
    return msg(
        "{size}: {hits:.1%} of the held-out positives pass, and about {false} of the backgrounds.",
        size=size,
        hits=training.held_out_rate,
        false=_rate(training),
    )


def cost_words(training: Training) -> Message:
    last = training.stages[-1]
    if last.is_large and len(training.stages) == 1:
        return msg("Every window costs all {features}.", features=features(len(last.nodes)))
    return msg(
        "A background window costs {cost:.1f} features on average; in {rival} it costs {n:,}.",
        cost=training.cost,
        rival=msg("the large classifier alone")
        if last.is_large
        else msg("one classifier of them all"),
        n=len(last.nodes) if last.is_large else _size(training),
    )


def ending_words(training: Training) -> Message:
    if training.ending == "used_up":
        return msg("The backgrounds no longer fool it. More of them would allow more stages.")
    if training.ending == "stuck":
        return msg(
            "The negatives that are left look just like the object. Do the backgrounds show it?"
        )
    if training.is_finished:
        return msg("It has all the stages that were asked for.")
    return msg("Training has stopped here, and can go on.")


def _size(training: Training) -> int:
    return sum(len(stage.nodes) for stage in training.stages)


def _rate(training: Training) -> Message:
    return one_in(training.false_alarm)
