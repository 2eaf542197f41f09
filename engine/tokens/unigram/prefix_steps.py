"""The longest prefixes of one word, told as WordPiece's are, but without its ## mark."""

from engine.tokens.model import WordStep
from engine.tokens.prefix_model import missed_step, shown_prefixes, taking_step
from engine.tokens.units import Units

Spans = tuple[tuple[int, int, int], ...]


def prefix_steps(word: Units, spans: Spans, unknown_id: int) -> list[WordStep]:
    steps = []
    for number, (start, end, token) in enumerate(spans):
        tries = shown_prefixes(word[start:], 0)
        for stop in range(len(word), end, -1):
            steps.append(missed_step(tries[stop - start - 1], start, stop, spans[:number]))
        taken, left = tries[end - start - 1], len(word) - end
        steps.append(taking_step(taken, token, token != unknown_id, left, spans[: number + 1]))
    return steps
