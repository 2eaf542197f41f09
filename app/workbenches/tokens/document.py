"""What the Tokens tab works on, and what is picked in it."""

from functools import cache
from typing import Annotated, Literal

from pydantic import Field, InstanceOf

from engine.core.messages import msg
from engine.core.parameters import Parameters
from engine.core.sources import Source, sample_source
from engine.tokens.choice import TokenChoice
from engine.tokens.explanation import LONGEST_SENTENCE

SAMPLES = {  # each with a sentence that it does not hold
    "lighthouse.txt": (
        msg("Sample: a short story"),
        "The keepers unloaded the brightest lamps",
    ),
    "lowest.txt": (msg("Sample: low, lower, newest"), "lowest newer wider"),
    "hugs.txt": (msg("Sample: hug, pug, pun"), "bugs unhug mug"),
    "languages.txt": (msg("Sample: four languages"), "Кошки читали 猫在看书 ねこがすき 🐈🐕"),
}

sample = cache(sample_source)


class TokensDocument(Parameters):
    texts: Annotated[tuple[InstanceOf[Source], ...], Field(min_length=1)] = (
        sample("lighthouse.txt"),
    )
    encoding: str | None = None
    method: TokenChoice = TokenChoice()
    loaded: InstanceOf[Source] | None = None  # a tokenizer.json, shown in place of a learned one
    sentence: Annotated[str, Field(max_length=LONGEST_SENTENCE)] | None = (
        None  # None: from the text
    )

    @property
    def sample_name(self) -> str | None:
        name = self.texts[0].name
        return name if name in SAMPLES and self.texts == (sample(name),) else None


class TokensSelection(Parameters):
    token: str | None = None  # as it is shown, which unlike its id is the same at every step
    step: Annotated[int, Field(ge=0)] | None = None  # of the learning; None is its last
    view: Literal["text", "words", "sentence"] = "text"
    offset: Annotated[int, Field(ge=0, lt=2**31)] = 0  # how many characters the view has scrolled
    lists_vocabulary: bool = False  # in place of the merges or rounds
    search: str = ""  # in the vocabulary
    word: Annotated[int, Field(ge=0)] | None = None  # shown while Apply's player is at either end
