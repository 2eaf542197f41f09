"""A user's vector from the vectors of their items: by adding up, and by fitting."""

from app.lectures.script import Script, Told
from app.workbenches.labs.document import sample_with
from engine.core.messages import msg
from engine.labs.embed.lesson import EmbedLesson
from engine.labs.embed.study import POPULAR
from engine.labs.spread import with_spread

SCRIPT = Script()

_FILMS = sample_with()


def _recall(result: EmbedLesson, method: str) -> str:
    return with_spread(result.study.outcomes[method].runs, is_share=True)


@SCRIPT.scene("embed", _FILMS, charts=False)
def _films(result: EmbedLesson) -> Told:
    return Told(
        msg("Films have vectors; viewers have only histories"),
        msg(
            "Each film is a vector of {size} numbers; the map shows two directions, along which "
            "the genres form a ring. We want a vector for this viewer too. The blue films are "
            "what we may use. The green ones came later, and are hidden to test on.",
            size=result.study.vectors.shape[1],
        ),
        first=0,
        last=1,
    )


@SCRIPT.scene("embed", _FILMS, charts=False, pins=("top",))
def _sum(result: EmbedLesson) -> Told:
    step = result.step_of("sum")
    return Told(
        msg("The simplest way: add up the viewer’s films"),
        msg(
            "The sum points at the viewer’s favourite genre, and the rings mark the unseen films "
            "with the highest dot product. A ring on a green square is a hit. Over all viewers, "
            "{recall} of the later films are found, with no training at all.",
            recall=_recall(result, "sum"),
        ),
        first=step,
        last=step,
    )


@SCRIPT.scene("embed", _FILMS, charts=False, pins=("negatives",))
def _regression(result: EmbedLesson) -> Told:
    step = result.step_of("als")
    return Told(
        msg("Better: fit a small regression for each viewer"),
        msg(
            "Watched films get the label 1, and random others, the crosses, 0. The weights of a "
            "ridge regression are then the viewer’s vector. It also heeds quiet directions that "
            "the map does not show, and finds {recall} of the later films.",
            recall=_recall(result, "als"),
        ),
        first=step - 1,
        last=step,
    )


@SCRIPT.scene("embed", _FILMS, pins=("method",))
def _verdict(result: EmbedLesson) -> Told:
    return Told(
        msg("Compare on the future, and against the popular"),
        msg(
            "The diamonds are all the viewers, now in the films’ own space. The bars show the "
            "share of later films found. Offering everyone the popular films finds {popular}: "
            "that is the floor. Letting old films fade gives {decayed}, as tastes drift.",
            popular=_recall(result, POPULAR),
            decayed=_recall(result, "decayed"),
        ),
    )
