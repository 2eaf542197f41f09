"""What may come next, and how likely it is: from a table, or counted in a text."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from engine.core.progress import Progress

Symbols = tuple[str, ...]
Counts = Mapping[Symbols, Mapping[str, float]]  # what came before, what came next, how often
Following = Sequence[tuple[str, float]]  # symbols with their log probabilities, the likeliest first

START, END, SPACE = "<start>", ".", "␣"
_STOPS = frozenset(".!?。\uff01\uff1f")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # scripts in which each character counts as a word
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W{_UNSPACED}]|(?<=\w)['’](?=\w))+|[.!?。\uff01\uff1f]")


@dataclass(frozen=True, eq=False)
class Model:
    """The longest context that it knows decides. If it knows none, the sequence ends."""

    counts: Counts
    memory: int  # the length of the longest context
    end: str = END
    prompt: Symbols = ()
    _known: dict[Symbols, Following] = field(default_factory=dict, repr=False)

    def state(self, symbols: Symbols) -> Symbols:
        """All of the past that matters to the future."""
        return (START, *self.prompt, *symbols)[-self.memory :] if self.memory else ()

    def context(self, symbols: Symbols) -> Symbols | None:
        state = self.state(symbols)
        endings = (state[cut:] for cut in range(len(state) + 1))
        return next((each for each in endings if each in self.counts), None)

    def following(self, symbols: Symbols) -> Following:
        if (context := self.context(symbols)) is None:
            return [(self.end, 0.0)]
        if context not in self._known:
            counts = self.counts[context]
            total = math.log(sum(counts.values()))
            order = sorted(counts, key=lambda symbol: (-counts[symbol], symbol))
            self._known[context] = [(each, math.log(counts[each]) - total) for each in order]
        return self._known[context]


def table_model(rows: Iterable[tuple[Symbols, str, float]], end: str = END) -> Model:
    """Rows of context, next symbol and probability. Those of a context are scaled to add to 1."""
    counts: dict[Symbols, dict[str, float]] = {}
    for context, symbol, chance in rows:
        if chance > 0:
            own = counts.setdefault(context, {})
            own[symbol] = own.get(symbol, 0) + chance
    return Model(counts, max(map(len, counts), default=0), end)


def ngram_model(sentences: Sequence[Symbols], n: int, progress: Progress | None = None) -> Model:
    """Counts each symbol after the n − 1 before it, and after fewer, to fall back on."""
    counts: dict[Symbols, Counter[str]] = defaultdict(Counter)
    progress = progress or Progress()
    for number, sentence in enumerate(sentences):
        symbols = (START, *sentence, END)
        for place in range(1, len(symbols)):
            if place % 1000 == 1:
                progress.advance(number, len(sentences))
            for first in range(max(place - n + 1, 0), place + 1):
                counts[symbols[first:place]][symbols[place]] += 1
    return Model(dict(counts), n - 1)


def sentences_of(text: str, by_letter: bool = False) -> list[Symbols]:
    """In lower case, without punctuation."""
    sentences: list[list[str]] = [[]]
    for word in _WORD.findall(text.lower()):
        if word in _STOPS:
            sentences.append([])
        else:
            sentences[-1].append(word)
    return [tuple(SPACE.join(each) if by_letter else each) for each in sentences if each]
