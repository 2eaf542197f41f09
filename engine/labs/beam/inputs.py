"""Turns the edited table, or a text and a prompt, into a model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.core.errors import StepglassError
from engine.core.memo import Memo
from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.labs.beam import sample
from engine.labs.beam.models import (
    END,
    START,
    Model,
    Symbols,
    ngram_model,
    sentences_of,
    table_model,
)
from engine.labs.beam.settings import WIDEST, BeamSettings
from engine.labs.controls import Cells, Control, Words
from engine.labs.lab import Given, cell_number
from engine.labs.spelling import translations

MOST_LETTERS = 500_000
_MOST_BYTES = 64 * 2**20
_HELD_OUT = 5  # one sentence in so many, if there are twice that


@dataclass(frozen=True)
class Setup:
    model: Model
    joint: str  # between symbols, when they are written out
    controls: Sequence[Control]
    notes: Sequence[Message]
    held_out: Sequence[Symbols] = ()


def widths_of(typed: str, width: int) -> list[int]:
    parts = re.findall(r"[^\s,;]+", typed)
    if not all(each.isdecimal() and 1 <= int(each) <= WIDEST for each in parts):
        raise StepglassError(
            msg("Give the widths as whole numbers from 1 to {most}, as in “4 3 2”.", most=WIDEST)
        )
    return [int(each) for each in parts] or [width]


def from_table(given: Given) -> Setup:
    cells, typed_end = given.cells("table", sample.table()), given.words("end", END)
    end = typed_end.strip() or END
    symbols = {symbol.strip() for _, symbol, _ in cells} - {""}
    are_letters = all(len(each) == 1 for each in symbols - {end})
    rows = []
    for number, (after, symbol, typed) in enumerate(cells, 1):
        chance = cell_number(typed, msg("Row {n}", n=number))
        if chance < 0 or not symbol.strip():
            raise StepglassError(
                msg("Row {n} needs a next symbol, and a probability of 0 or more.", n=number)
            )
        rows.append((_context(after, are_letters), symbol.strip(), chance))
    model = table_model(rows, end)
    if (START,) not in model.counts:
        raise StepglassError(msg("Give the table a row after “start” with a probability above 0."))
    notes = [
        msg(
            "The probabilities after “{after}” add up to {total:.3g}, so they are scaled to 1.",
            after=" ".join(context).replace(START, tr("start")),
            total=total,
        )
        for context, own in model.counts.items()
        if abs((total := sum(own.values())) - 1) > 1e-6
    ]
    header = msg("After"), msg("Next"), msg("P")
    controls = (
        Words("end", msg("End symbol"), typed_end),
        Cells("table", msg("Probabilities"), header, cells, new_row=("a", end, "0")),
    )
    return Setup(model, "" if are_letters else " ", controls, notes[:2])


def _context(typed: str, are_letters: bool) -> Symbols:
    """Where all symbols are letters, “ab” means “a b”."""
    context: list[str] = []
    for word in typed.split() or ["start"]:
        context += [START] if word in translations("start") else word if are_letters else [word]
    return tuple(context)


def from_text(given: Given, settings: BeamSettings, progress: Progress) -> Setup:
    source, by_letter = given.files.get("text"), settings.unit == "letters"
    typed = given.words("prompt", "" if source else str(sample.PROMPT))
    read = _TEXT(source, source.version(), progress=progress) if source else sample.story(typed)
    learned = _LEARNED(read, by_letter, settings.order, settings.seed, progress=progress)
    prompt = next(reversed(sentences_of(typed, by_letter)), ())
    notes = list(learned.notes)
    if unknown := [each for each in prompt if each not in learned.model.counts[()]]:
        notes.append(
            msg("The model never saw “{word}”, so it learns nothing from it.", word=unknown[0][:20])
        )
    model = replace(learned.model, prompt=prompt)
    return replace(
        learned, model=model, controls=[Words("prompt", msg("Prompt"), typed)], notes=notes
    )


def _read(source: Source, _version: object, progress: Progress) -> str:
    from engine.core.decoding import decode, guess_encoding

    progress.begin(msg("Reading the text"))
    content = source.read(_MOST_BYTES)
    guess = guess_encoding(content, None) if content else None
    if guess is None or not guess.encodings:
        raise StepglassError(
            msg("“{name}” holds no text. Open a plain text file.", name=source.name)
        )
    return "".join(decode(content, source.name, guess, str)[0])[: MOST_LETTERS + 1]


def _learn(text: str, by_letter: bool, order: int, seed: int, progress: Progress) -> Setup:
    progress.begin(msg("Counting the text"))
    sentences = sentences_of(text[:MOST_LETTERS], by_letter)
    if not sentences:
        raise StepglassError(msg("The text holds no words. Open another."))
    shuffled = [sentences[at] for at in np.random.default_rng(seed).permutation(len(sentences))]
    aside = len(shuffled) // _HELD_OUT if len(shuffled) >= 2 * _HELD_OUT else 0
    notes = [
        msg(
            "Sentences: {n:,} learned from, {aside:,} held out.",
            n=len(shuffled) - aside,
            aside=aside,
        )
    ]
    if len(text) > MOST_LETTERS:
        notes.append(msg("Only the first {n:,} characters are used.", n=MOST_LETTERS))
    model = ngram_model(shuffled[aside:], order, progress)
    return Setup(model, "" if by_letter else " ", (), notes, shuffled[:aside])


_TEXT, _LEARNED = Memo(_read), Memo(_learn)
