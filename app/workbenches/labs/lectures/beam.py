"""Beam search: why greed fails, what a beam mends, and what it does not."""

from app.lectures.script import Script, Told
from app.workbenches.labs.document import sample_with
from engine.core.messages import msg
from engine.labs.beam.lesson import BeamLesson
from engine.labs.beam.settings import BeamSettings
from engine.labs.beam.tree import chance

SCRIPT = Script()

# The least likely start has the only certain continuation.
_TRAP = (
    ("start", "a", "9/20"),
    ("start", "b", "6/20"),
    ("start", "c", "5/20"),
    ("a", "a", "1/2"),
    ("a", "b", "3/10"),
    ("a", "c", "1/5"),
    ("b", "a", "3/5"),
    ("b", "b", "2/5"),
    ("c", "c", "1"),
)


@SCRIPT.scene("beam", sample_with(beam=BeamSettings(width=1)), charts=False)
def _greedy(result: BeamLesson) -> Told:
    return Told(
        msg("Greedy search takes the likeliest next symbol"),
        msg(
            "A model gives only the probability of the next symbol, but we want the likeliest "
            "whole sequence. Greedy search keeps the best branch and cuts the rest for good. It "
            "ends at {p}. What might lie behind the branch that it cut first?",
            p=chance(result.greedy.best.probability),
        ),
        first=1,
        last=4,
    )


@SCRIPT.scene("beam", sample_with(), pins=("width",))
def _beam(result: BeamLesson) -> Told:
    return Told(
        msg("A beam keeps the runner-up alive"),
        msg(
            "Now two hypotheses survive each cut. The lower one starts behind, but its "
            "continuation is nearly certain, so it wins with {beam} against greedy’s {greedy}. "
            "The table below shows that trying every sequence finds nothing better.",
            beam=chance(result.beam.best.probability),
            greedy=chance(result.greedy.best.probability),
        ),
        first=2,
    )


@SCRIPT.scene("beam", sample_with(beam=BeamSettings(model="text")), charts=False, pins=("width",))
def _sentence(result: BeamLesson) -> Told:
    return Told(
        msg("The likeliest word need not start the likeliest sentence"),
        msg(
            "The symbols are now words, counted in a story about a lighthouse. The keeper is "
            "named most often but does many things, so his probability scatters. The lamp nearly "
            "always does the same, and its sentence wins: {beam} against {greedy}.",
            beam=chance(result.beam.best.probability),
            greedy=chance(result.greedy.best.probability),
        ),
        first=1,
        stride=3,
    )


@SCRIPT.scene(
    "beam", sample_with(choices={"beam": {"table": _TRAP}}), charts=False, pins=("width",)
)
def _trap(result: BeamLesson) -> Told:
    assert result.exhaustive is not None
    return Told(
        msg("A beam is a compromise, not a guarantee"),
        msg(
            "Here the best sequence, at {best}, starts with the least likely symbol. The beam "
            "cuts it at once and ends at {beam}. Widen the beam by one, and it is found. The work "
            "grows only with the width, but no fixed width is safe.",
            best=chance(result.exhaustive.best.probability),
            beam=chance(result.beam.best.probability),
        ),
        first=1,
        stride=2,
    )
