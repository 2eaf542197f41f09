"""Does the beam beat greedy search on prompts that the model never learned from?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.core.progress import Progress
from engine.labs.beam.models import Symbols
from engine.labs.beam.search import TIE, Rules, beam_search, greedy_search

SEEDS, PROMPTS = 5, 10


def wins_and_losses(
    rules: Rules, widths: Sequence[int], held_out: Sequence[Symbols], seed: int, progress: Progress
) -> tuple[list[float], list[float]]:
    """For each seed, the shares of prompts on which the beam scores higher, and lower."""
    wins, losses, known = [], [], dict[Symbols, float]()
    for run in range(SEEDS):
        rng, gains = np.random.default_rng([seed, run]), list[float]()
        for place in rng.integers(len(held_out), size=PROMPTS):
            progress.advance(run * PROMPTS + len(gains), SEEDS * PROMPTS)
            prompt = held_out[place][: rng.integers(len(held_out[place])) + 1]
            own = replace(rules, model=replace(rules.model, prompt=prompt))
            if (state := own.model.state(())) not in known:  # all that the model sees of it
                beam, greedy = beam_search(own, widths, progress), greedy_search(own)
                known[state] = own.score(beam.best) - own.score(greedy.best)
            gains.append(known[state])
        wins.append(float(np.mean(np.array(gains) > TIE)))
        losses.append(float(np.mean(np.array(gains) < -TIE)))
    return wins, losses
