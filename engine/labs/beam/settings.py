"""The settings of the beam search lab."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core.messages import msg
from engine.core.parameters import Ask, Parameters, Seed

WIDEST = 100
_LONGEST = Ask(msg("Longest"), msg("A hypothesis of so many symbols counts as finished."))


class BeamSettings(Parameters):
    hides_unused = True

    model: Annotated[
        Literal["table", "text"],
        Ask(
            msg("Model"),
            msg("Where the probability of the next symbol comes from."),
            choices={"table": msg("A table to edit"), "text": msg("Learned from text")},
        ),
    ] = "table"
    width: Annotated[
        int,
        Field(ge=1, le=WIDEST),
        Ask(
            msg("Width"), msg("How many hypotheses survive each cut. 1 is greedy."), slider=(1, 12)
        ),
    ] = 2
    table_length: Annotated[int, Field(ge=1, le=12), _LONGEST] = 2
    text_length: Annotated[int, Field(ge=1, le=40), _LONGEST] = 8
    normalisation: Annotated[
        float,
        Field(ge=0, le=1),
        Ask(
            msg("Forgive length"),
            msg("Length normalisation: log P is divided by the length to this power. 0 is off."),
            step=0.1,
        ),
    ] = 0
    order: Annotated[
        int,
        Field(ge=1, le=6),
        Ask(msg("Run length (n)"), msg("The n-gram model looks at the n − 1 symbols before.")),
    ] = 3
    unit: Annotated[
        Literal["words", "letters"],
        Ask(
            msg("Symbols"),
            msg("What the text is cut into."),
            choices={"words": msg("Words"), "letters": msg("Letters")},
            advanced=True,
        ),
    ] = "words"
    seed: Seed = 0

    def unused(self) -> frozenset[str]:
        of_text = {"text_length", "order", "unit", "seed"}
        return frozenset(of_text if self.model == "table" else {"table_length"})
