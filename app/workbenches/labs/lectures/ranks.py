"""Very many classes: what a bad rank should cost, and what each choice trains for."""

from app.lectures.script import Script, Told
from app.workbenches.labs.document import sample_with
from engine.core.messages import msg
from engine.labs.ranks.comparing import ComparingLesson
from engine.labs.ranks.rows import RowsLesson
from engine.labs.ranks.settings import RankSettings

SCRIPT = Script()

_ROWS, _TRAINING = sample_with(ranks=RankSettings(part="rows")), sample_with()


@SCRIPT.scene("ranks", _ROWS, charts=False)
def _rank(result: RowsLesson) -> Told:
    return Told(
        msg("With many classes, not all mistakes are alike"),
        msg(
            "The model scores all {n} classes for a row. The true one is green, and those that "
            "beat it are orange. The error rate counts second place and last place as the same "
            "mistake; someone who reads a list of suggestions does not.",
            n=len(result.task.classes),
        ),
        first=0,
        stride=4,
    )


@SCRIPT.scene("ranks", _ROWS, pins=("weights",))
def _prices(result: RowsLesson) -> Told:
    return Told(
        msg("Put a price on each place lost"),
        msg(
            "Slipping from place i to the next costs αᵢ, and the loss adds up the orange prices. "
            "Here the first slip costs {first:g} and the tenth {tenth:g}, so the top matters "
            "most. Choose “Only the first”: which familiar loss is that?",
            first=result.alpha[0],
            tenth=result.alpha[9],
        ),
        first=1,
        last=7,
        stride=3,
    )


@SCRIPT.scene("ranks", _TRAINING, charts=False, pins=("surrogate",))
def _training(result: ComparingLesson) -> Told:
    return Told(
        msg("Other prices train another model"),
        msg(
            "Each curve shows how often a shortlist of that length misses the true class; lower "
            "is better. A rank has no slope, so training draws rivals until one comes close, and "
            "pushes the pair apart (WARP). The best curve on the left is not the best on the "
            "right."
        ),
        first=0,
        stride=3,
    )


@SCRIPT.scene("ranks", _TRAINING, pins=("top",))
def _measures(result: ComparingLesson) -> Told:
    (sharp_error, _, sharp_rank), _, (even_error, _, even_rank), _ = result.measured(-1).mean(1)
    return Told(
        msg("Train for the measure that you will be judged by"),
        msg(
            "Read the table’s diagonal: each price list wins its own measure. Pricing only first "
            "place gives {a:.0%} errors and a mean rank of {b:.1f}; equal prices give {c:.0%} and "
            "{d:.1f}. A simple model cannot be best at everything, so choose.",
            a=sharp_error,
            b=sharp_rank,
            c=even_error,
            d=even_rank,
        ),
    )
