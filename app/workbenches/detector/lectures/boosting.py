"""Boosting, on the sticker: one weak feature, the weights, the vote, and then a cascade."""

from app.lectures.script import Script, Told
from app.workbenches.detector.document import DetectorDocument
from app.workbenches.detector.training.feature_view import fitting
from engine.core.messages import msg
from engine.vision.training.features import Family, Feature, count_features, family_of
from engine.vision.training.lesson import TrainingLesson
from engine.vision.training.tutor import Study

SCRIPT = Script()

_STICKER = DetectorDocument()
_SINGLE = _STICKER.changed(train_settings=_STICKER.train_settings.changed(shape="single", rounds=8))
_CASCADE = _STICKER.changed(train_settings=_STICKER.train_settings.changed(stages=8))
_GUESS: Family = "horizontal_edge"


def _lesson(result: Study) -> TrainingLesson:
    assert result.lesson is not None
    return result.lesson


@SCRIPT.scene("train", _SINGLE, charts=False)
def _samples(result: Study) -> Told:
    stage = _lesson(result).stages[0]
    return Told(
        msg("The task: tell a sticker from everything else"),
        msg(
            "On the left are {positives:,} copies of one sticker, turned and relit; on the right, "
            "{negatives:,} random pieces of photos. Nobody will write a rule for this. We have "
            "only crude tests, and boosting will build a good classifier out of them.",
            positives=len(stage.chosen),
            negatives=len(stage.mined.windows),
        ),
        first=0,
        last=0,
    )


@SCRIPT.scene("train", _SINGLE, charts=False)
def _guess(result: Study) -> Told:
    lesson = _lesson(result)
    step, parameters = lesson.step_of(0), lesson.training.parameters
    box = fitting(None, _GUESS, parameters.width, parameters.height)
    return Told(
        msg("One feature and a threshold make a weak classifier"),
        msg(
            "Guess that the eyes are darker than the band below them. The histograms show that "
            "difference for stickers and backgrounds. They overlap, so even the best threshold is "
            "wrong on {error:.0%}; a coin is wrong on half. Draw a better feature on the picture.",
            error=lesson.try_feature(Feature.within(_GUESS, *box), lesson.frame(step)).error,
        ),
        first=step,
        last=step,
        select={"train_view": "playground", "family": _GUESS, "drawn": box},
    )


@SCRIPT.scene("train", _SINGLE, charts=False)
def _best(result: Study) -> Told:
    lesson = _lesson(result)
    step, parameters = lesson.step_of(0, 1), lesson.training.parameters
    return Told(
        msg("A round tries every feature and keeps the best"),
        msg(
            "The computer need not guess: it tries all {count:,} features, each with its best "
            "threshold. The winner sees light cheeks between dark eyes and a dark mouth, and is "
            "wrong on {error:.1%}. Among a million windows, that is still far too many.",
            count=count_features(parameters.width, parameters.height),
            error=lesson.frame(step).error,
        ),
        first=step,
        last=step,
    )


@SCRIPT.scene("train", _SINGLE, why=True, charts=False)
def _weights(result: Study) -> Told:
    lesson = _lesson(result)
    frame = lesson.frame(step := lesson.step_of(0, 1))
    assert frame.weights is not None
    sample, (before, after) = frame.gainers[0], frame.weights
    return Told(
        msg("The samples that it got wrong gain weight"),
        msg(
            "The tiles on the right are its mistakes. Each now counts {growth:.1f} times as much "
            "as before, so that together they hold exactly half of all the weight. The next "
            "feature cannot do well by repeating this one. Click a tile to find it in the "
            "histogram.",
            growth=after[sample] / before[sample],
        ),
        first=step,
        last=step,
        select={"sample": (0, sample)},
    )


@SCRIPT.scene("train", _SINGLE, charts=False)
def _worn_out(result: Study) -> Told:
    lesson = _lesson(result)
    node, step = lesson.stages[0].nodes[0], lesson.step_of(0, 2)
    family, box = family_of(node), tuple(node["rects"][0].tolist())
    return Told(
        msg("Under the new weights, the old winner loses"),
        msg(
            "Here is the first feature again, on the reweighted samples. Its mistakes have grown "
            "into the tall bars by the threshold. Even with a new threshold it is wrong on "
            "{old:.0%} of the weight, while the winner of round 2 is wrong on {new:.0%}.",
            old=lesson.try_feature(Feature.within(family, *box), lesson.frame(step)).error,
            new=lesson.frame(step).error,
        ),
        first=step,
        last=step,
        select={"train_view": "playground", "family": family, "drawn": box},
    )


@SCRIPT.scene("train", _SINGLE, charts=False)
def _rounds(result: Study) -> Told:
    lesson = _lesson(result)
    first, last = lesson.step_of(0, 2), lesson.step_of(0, len(lesson.stages[0].nodes))
    return Told(
        msg("Each round mends what the earlier ones got wrong"),
        msg(
            "The features move over the sticker, each chosen for the samples that are still "
            "hard. None is good alone: the last is wrong on {error:.0%} of the weight. Yet "
            "together they let only {false:.1%} of the backgrounds slip. Watch that number in the "
            "caption.",
            error=lesson.frame(last).error,
            false=lesson.stages[0].false_alarm,
        ),
        first=first,
        last=last,
    )


@SCRIPT.scene("train", _SINGLE, charts=False, pins=("rounds", "boosting"))
def _vote(result: Study) -> Told:
    stage = _lesson(result).stages[0]
    return Told(
        msg("Together, weak votes make a strong classifier"),
        msg(
            "Each feature votes with the weight ln((1 − ε) / ε), where ε is its error, and the "
            "sign of the sum decides. With {count} features the two heaps have moved apart: "
            "{hits:.1%} of the stickers pass, and {false:.1%} of the backgrounds. Try more "
            "features.",
            count=len(stage.nodes),
            hits=stage.hit_rate,
            false=stage.false_alarm,
        ),
        first=-2,
        last=-2,
    )


@SCRIPT.scene("train", _CASCADE, pins=("hit_rate",))
def _stage(result: Study) -> Told:
    lesson = _lesson(result)
    stage = lesson.stages[0]
    return Told(
        msg("A cascade stops early, and sets the threshold low"),
        msg(
            "For a cascade, {count} features are enough at first. The threshold is lowered until "
            "{hits:.1%} of the stickers pass, though {false:.0%} of the backgrounds then slip "
            "through. A lost sticker is lost for good; a false alarm can wait for the next stage.",
            count=len(stage.nodes),
            hits=stage.hit_rate,
            false=stage.false_alarm,
        ),
        first=lesson.step_of(0, 1),
        last=lesson.step_of(1) - 1,
    )


@SCRIPT.scene("train", _CASCADE, charts=False)
def _mining(result: Study) -> Told:
    lesson = _lesson(result)
    last = len(lesson.stages) - 1
    mined = lesson.stages[last].mined
    return Told(
        msg("Each stage learns from what fooled the ones before"),
        msg(
            "A column holds one stage’s negatives, with their mean on top. From left to right "
            "the mean grows a smile: only lookalikes get that far. To collect them for stage "
            "{stage}, {searched:,} background windows were searched.",
            stage=last + 1,
            searched=mined.searched,
        ),
        first=lesson.step_of(last),
        last=lesson.step_of(last),
    )


@SCRIPT.scene("train", _CASCADE, pins=("stages",))
def _product(result: Study) -> Told:
    lesson = _lesson(result)
    return Told(
        msg("False alarms multiply away, but the misses add up"),
        msg(
            "Each stage divides the orange line, and loses a few stickers: {kept:.1%} of the "
            "held-out ones are left. Fresh windows (the caption) slip more often than the line "
            "promises. Remember the loop: take the best weak rule, weight its mistakes, "
            "repeat, and let all vote.",
            kept=lesson.shares_left[-1, 1],
        ),
    )
