"""A finished tokenizer as a training run: BPE's merges in order, or else a single step."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.core.messages import counted, msg
from engine.core.progress import Progress
from engine.tokens.explanation import brief, tokens_per_word
from engine.tokens.files.loaded import FileModel, inner_model
from engine.tokens.learning import Learning, words_to_learn_from
from engine.tokens.merge_model import MergeModel, Merges
from engine.tokens.model import NO_TOKEN, Model
from engine.tokens.parameters import METHODS
from engine.tokens.shapes import Ids, LearnStep
from engine.tokens.tokenizer import Tokenizer
from engine.tokens.units import starts_from

_MERGING = (
    (0, msg("start from single symbols")),
    (0, msg("for each merge in the file:")),
    (1, msg("add its token to the vocabulary")),
    (1, msg("fuse its pair all through the text")),
)
_READING = ((0, msg("read the vocabulary from the file")),)


@dataclass(frozen=True, eq=False)
class FileLearning(Learning):
    loaded: Tokenizer
    merges: Merges
    making_steps: Ids  # for each token, the first step that makes it, or 0
    tokens: NDArray[np.int64]  # in the text, one a step

    def model_at(self, step: int) -> Model:
        model = self.loaded.model
        if step < len(self.merges) and isinstance(model, MergeModel | FileModel):
            return model.after(step)
        return model

    def tokenizer_at(self, step: int) -> Tokenizer:
        return replace(self.loaded, model=self.model_at(range(len(self))[step]))

    def step_of(self, token: int) -> int:
        return int(self.making_steps[token])

    def made_at(self, step: int) -> int:
        step = range(len(self))[step]
        return int(self.merges[step - 1, 2]) if step else NO_TOKEN

    def count_at(self, step: int) -> int:
        step = range(len(self))[step]
        return int(self.tokens[step - 1] - self.tokens[step]) if step else 0

    def frame(self, step: int) -> LearnStep:
        step = range(len(self))[step]
        formula = tokens_per_word(int(self.tokens[step]), len(self.words.order))
        if step:
            left, right, made = self.merges[step - 1].tolist()
            caption = counted(
                "Merge {step:,} of the file joins {left} + {right}, {n:,} time in this text.",
                "Merge {step:,} of the file joins {left} + {right}, {n:,} times in this text.",
                self.count_at(step),
                step=step,
                left=brief(self.loaded.shown(left)),
                right=brief(self.loaded.shown(right)),
            )
            return LearnStep(caption, (2, 3), formula, made)
        if len(self.merges):
            caption = counted(
                "Before the file’s {n:,} merge, this text is {tokens:,} tokens.",
                "Before the file’s {n:,} merges, this text is {tokens:,} tokens.",
                len(self.merges),
                tokens=int(self.tokens[0]),
            )
        else:
            caption = msg(
                "The file lists {size:,} tokens, but keeps no history of how they were learned.",
                size=self.loaded.size,
            )
        return LearnStep(caption, (0,), formula)


def stepping_through(tokenizer: Tokenizer, text: str, progress: Progress | None = None) -> Learning:
    progress = progress or Progress()
    model, inner = tokenizer.model, inner_model(tokenizer.model)
    words = words_to_learn_from(text, tokenizer.splitter, progress)
    progress.begin(msg("Splitting words"))
    ids = model.split(words, progress)
    is_token, weights = ids != NO_TOKEN, np.repeat(words.counts, np.diff(words.starts))
    uses = np.bincount(ids[is_token], weights[is_token], tokenizer.size).astype(np.int64)
    merges = inner.merges if isinstance(inner, MergeModel) else np.empty((0, 3), np.int32)
    steps = np.zeros(tokenizer.size, np.int32)
    steps[merges[::-1, 2]] = np.arange(len(merges), 0, -1)
    if isinstance(model, FileModel) and len(merges):
        sizes = np.append(model.sizes_after()[:-1], tokenizer.size)
    else:
        sizes = np.arange(tokenizer.size - len(merges), tokenizer.size + 1)
    fused = _fused(model, merges, steps, uses)
    tokens = uses.sum() + fused.sum() - starts_from(fused)
    return FileLearning(
        text=text,
        method=tokenizer.kind,
        parameters=METHODS[tokenizer.kind],
        splitter=tokenizer.splitter,
        words=words,
        notes=(),
        pseudocode=_MERGING if len(merges) else _READING,
        sizes=sizes,
        tokens_per_word=tokens / max(1, len(words.order)),
        loaded=tokenizer,
        merges=merges,
        making_steps=steps,
        tokens=tokens,
    )


def _fused(model: Model, merges: Merges, steps: Ids, uses: NDArray[np.int64]) -> NDArray[np.int64]:
    """How often each merge is made: once for each use of its token, alone or in a longer one."""
    made, counts, fused = np.flatnonzero(steps), uses.tolist(), np.zeros(len(merges), np.int64)
    if isinstance(model, FileModel):  # an added token is found whole, even if a merge can make it
        for token in model.added.values():
            counts[token] = 0
    lengths = np.diff(model.vocabulary.spelled()[1])
    made = made[np.argsort(-lengths[made])]
    for left, right, token in merges[steps[made] - 1].tolist():
        counts[left] += counts[token]
        counts[right] += counts[token]
    fused[steps[made] - 1] = np.array(counts)[made]
    return fused
