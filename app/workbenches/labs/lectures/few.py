"""Few positives: how noise passes for signal, and how unlabelled rows help."""

from app.lectures.script import Script, Told
from app.workbenches.labs.document import sample_with
from engine.core.messages import msg
from engine.labs.few.codes_lesson import CodesLesson
from engine.labs.few.settings import FewSettings
from engine.labs.few.shuffle_lesson import ShuffleLesson
from engine.labs.spread import to_places

SCRIPT = Script()

_SHUFFLE = sample_with()
_CODES = sample_with(few=FewSettings(part="codes", epochs=20))


@SCRIPT.scene("few", _SHUFFLE, charts=False, pins=("positives",))
def _noise(result: ShuffleLesson) -> Told:
    return Told(
        msg("With enough columns, even noise separates the classes"),
        msg(
            "A few machines fail, and each has {n} sensors. Watch the top lane, where the labels "
            "are shuffled and mean nothing. As columns are added, the classifier still parts the "
            "triangles from the dots. The lane below it, of held-out rows, stays mixed.",
            n=result.counts[-1],
        ),
        first=0,
        stride=3,
    )


@SCRIPT.scene("few", _SHUFFLE, pins=("strength",))
def _held_out(result: ShuffleLesson) -> Told:
    _, shuffled, _, true = map(to_places, result.aucs[-1])
    return Told(
        msg("Only held-out rows tell signal from noise"),
        msg(
            "Compare the two charts: on the training rows, both end at a perfect score. On "
            "held-out rows the shuffled labels give {shuffled}, a coin toss, and the true ones "
            "{true}. Shuffling the labels is a cheap check of any result.",
            shuffled=shuffled,
            true=true,
        ),
    )


@SCRIPT.scene("few", _CODES, charts=False)
def _codes(result: CodesLesson) -> Told:
    return Told(
        msg("An autoencoder narrows the columns without labels"),
        msg(
            "Labels are scarce, but rows are not. A network squeezes each row’s {columns} numbers "
            "into {width}, and learns to rebuild the row from them. Nobody tells it which "
            "machines fail, yet the triangles drift to one side of the map.",
            columns=result.problem.inputs.shape[2],
            width=result.contest.width,
        ),
        first=0,
        stride=5,
    )


@SCRIPT.scene("few", _CODES, pins=("positives", "width"))
def _verdict(result: CodesLesson) -> Told:
    return Told(
        msg("The same few labels go further on the codes"),
        msg(
            "On the codes, the same classifier reaches an AUC of {codes}, against {raw} on all "
            "columns. PCA gets {pca}: these sensors are curved functions of two hidden causes, "
            "and PCA is linear. On other data it may do as well, so always compare.",
            codes=to_places(result.aucs[-1]),
            raw=to_places(result.contest.raw.aucs),
            pca=to_places(result.contest.pca.aucs),
        ),
    )
