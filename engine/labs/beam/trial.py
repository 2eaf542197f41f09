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
    wins, losses = [], []
    for run in range(SEEDS):
        rng, gains = np.random.default_rng([seed, run]), []
        for place in rng.integers(len(held_out), size=PROMPTS):
            progress.check()
            prompt = held_out[place][: rng.integers(len(held_out[place])) + 1]
            own = replace(rules, model=replace(rules.model, prompt=prompt))
            gains.append(
                own.score(beam_search(own, widths).best) - own.score(greedy_search(own).best)
            )
        wins.append(float(np.mean(np.array(gains) > TIE)))
        losses.append(float(np.mean(np.array(gains) < -TIE)))
    return wins, losses
