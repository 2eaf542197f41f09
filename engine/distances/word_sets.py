"""The Jaccard distance between sets of words, as (queries, points)."""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from engine.core.kernels import kernel
from engine.distances.measures import Floats
from engine.distances.packed import Indices, Packed, starts_of

_WORD = re.compile(r"[^\s!-/:-@\[-`{-¿\u2000-\u206f\u3000-\u3003]+")  # \w would cut at an accent


def words_in(text: str) -> list[str]:
    """Case-folded, each once, in order of appearance. Spaces and punctuation part them."""
    return list(dict.fromkeys(_WORD.findall(text.casefold())))


@lru_cache(maxsize=1 << 16)
def _number_for(word: str) -> int:
    digest = hashlib.blake2b(word.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def pack_words(texts: Iterable[str | None]) -> Packed:
    """Words become 64-bit hashes, so separate packs agree. None is an empty text."""
    sets = [words_in(text or "") for text in texts]
    items = np.array([_number_for(word) for words in sets for word in words], np.int64)
    return Packed(items, starts_of([len(words) for words in sets]))


@kernel
def _unshared(
    lows: Indices, highs: Indices, starts: Indices, owners: Indices, sizes: Floats, found: Floats
) -> None:
    """The points that hold the queries' word w are `owners[lows[w] : highs[w]]`."""
    for query in range(len(found)):
        shared, size = found[query], starts[query + 1] - starts[query]
        shared[:] = 0
        for word in range(starts[query], starts[query + 1]):
            for at in range(lows[word], highs[word]):
                shared[owners[at]] += 1
        for point in range(len(shared)):
            either = size + sizes[point] - shared[point]
            shared[point] = (either - shared[point]) / max(either, 1.0)


def jaccard(queries: Packed, points: Packed) -> Floats:
    """1 − words in both / words in either. Two empty sets are at 0."""
    sizes, order = np.diff(points.starts), np.argsort(points.items)
    words, owners = points.items[order], np.repeat(np.arange(len(sizes)), sizes)[order]
    lows, highs = words.searchsorted(queries.items), words.searchsorted(queries.items, "right")
    found = np.empty((len(queries.starts) - 1, len(sizes)))
    _unshared(lows, highs, queries.starts, owners, sizes.astype(np.float64), found)
    return found
