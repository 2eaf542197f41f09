"""Seeded text of any size whose vocabulary keeps growing, as a language's does."""

import numpy as np

_ONSETS = ["", *"bcdfghklmnprstvw", "br", "ch", "cl", "dr", "gr", "pl", "pr", "sh", "st", "th"]
_VOWELS = [*"eaoiu", "ea", "ou", "ai", "y"]
_CODAS = ["", *"nrstldm", "ng", "st", "ck"]
_WORDS_A_PIECE = 200_000
_GAPS = {" ": 0.87, ", ": 0.06, ". ": 0.05, ".\n": 0.02}


def generated_text(megabytes: float = 50, seed: int = 0) -> str:
    """ASCII. Words follow Zipf's law with no last rank, and the rarer ones are longer."""
    rng = np.random.default_rng(seed)
    syllables = [a + b + c for c in _CODAS for b in _VOWELS for a in _ONSETS]
    spellings: dict[int, str] = {}

    def spelled(rank: int) -> str:
        if rank not in spellings:
            picks = rng.random(min(1 + rank.bit_length() // 7, 4)) ** 3 * len(syllables)
            spellings[rank] = "".join(syllables[int(pick)] for pick in picks)
        return spellings[rank]

    pieces, left = [], round(megabytes * 1e6)
    while left > 0:
        ranks = rng.pareto(0.4, min(_WORDS_A_PIECE, left)).clip(max=1e15) * 20
        gaps = rng.choice(list(_GAPS), len(ranks), p=list(_GAPS.values())).tolist()
        words = map(spelled, ranks.astype(np.int64).tolist())
        pieces.append("".join(word + gap for word, gap in zip(words, gaps, strict=True))[:left])
        left -= len(pieces[-1])
    return "".join(pieces)
