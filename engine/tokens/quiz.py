"""Which pair merges next? Which token does a round of Unigram remove?"""

from random import Random

import numpy as np

from engine.core.messages import counted, msg
from engine.core.quiz import MOST_OPTIONS, Option, Question, Quiz, clearly_less, contest
from engine.tokens.explanation import brief
from engine.tokens.learning import Learning
from engine.tokens.merge_learning import MergeLearning
from engine.tokens.model import token_places
from engine.tokens.shapes import Pair
from engine.tokens.unigram.rounds import UnigramLearning

_MOST_UNITS_TO_RECOUNT = 50_000  # takes a few milliseconds
_CLEAR_LOSS = 0.02  # more than a removed token's, so that the two read differently


def quiz_of(learning: Learning) -> Quiz | None:
    """A tokenizer from a file keeps no counts, so there is nothing to ask about."""
    if isinstance(learning, MergeLearning):
        return MergeQuiz(learning)
    return RoundQuiz(learning) if isinstance(learning, UnigramLearning) else None


class MergeQuiz(Quiz):
    invitation = msg("Before each merge, you say which pair it will be.")

    def __init__(self, learning: MergeLearning) -> None:
        self._learning, self._by_count = learning, learning.method == "bpe"

    def __len__(self) -> int:
        return len(self._learning)

    def question(self, step: int) -> Question | None:
        if not step:
            return None
        winner, *rivals = self._learning.frame(step).leaders
        behind = [each for each in rivals if not each.is_tied]
        if not self._by_count or len(behind) < MOST_OPTIONS - 1:
            # The commonest pair is the tempting wrong answer to WordPiece, and is seldom a leader.
            others = self._commonest_behind(step, winner)
            rivals = [*others[:1], *rivals, *others[1:]]
        best = self._option(winner, True)
        options = [
            self._option(each, each.is_tied)
            for each in rivals
            if each.is_tied or self._by_count or clearly_less(each.score, winner.score)
        ]
        if self._by_count:
            prompt = msg("Which of these pairs does BPE merge next?")
            why = counted(
                "BPE merges the most frequent pair, and {pair} occurs {n:,} time.",
                "BPE merges the most frequent pair, and {pair} occurs {n:,} times.",
                winner.count,
                pair=best.text,
            )
        else:
            prompt = msg("Which of these pairs does WordPiece merge next?")
            why = msg(
                "WordPiece divides a pair’s count by those of its parts, and {pair} scores most: "
                "{figure}.",
                pair=best.text,
                figure=best.figure,
            )
        distinct = {each.text: each for each in options if each.text != best.text}
        return contest(step, prompt, best, list(distinct.values()), why)

    def _option(self, pair: Pair, is_right: bool) -> Option:
        shown = self._learning.merged.vocabulary.shown
        text = f"{brief(shown(pair.left))} + {brief(shown(pair.right))}"
        if self._by_count:
            return Option(text, is_right, "", counted("{n:,} time", "{n:,} times", pair.count))
        both, left, right = pair.count, pair.left_count, pair.right_count
        clue = msg("pair {both:,}, parts {left:,} and {right:,}", both=both, left=left, right=right)
        figure = msg(
            "{both:,} / ({left:,} · {right:,}) = {score:.3g}",
            both=both,
            left=left,
            right=right,
            score=pair.score,
        )
        return Option(text, is_right, clue, figure)

    def _commonest_behind(self, step: int, winner: Pair) -> list[Pair]:
        """The trace keeps only the leaders, which may all tie. A short text is counted again."""
        learning, words = self._learning, self._learning.words
        if len(words.units) > _MOST_UNITS_TO_RECOUNT:
            return []
        split = learning.learning_model_at(step - 1).split(words)
        places, firsts = token_places(words, split)
        tokens, size = split[places].astype(np.int64), int(learning.sizes[step])
        word = np.repeat(np.arange(len(words)), np.diff(firsts))
        weights, adjacent = words.counts[word], word[1:] == word[:-1]
        pairs, which = np.unique((tokens[:-1] * size + tokens[1:])[adjacent], return_inverse=True)
        counts = np.bincount(which, weights[1:][adjacent]).astype(np.int64)
        singles = np.bincount(tokens, weights).astype(np.int64)
        left, right = np.divmod(pairs, size)
        scores = counts if self._by_count else counts / (singles[left] * singles[right])
        behind = np.flatnonzero(scores < winner.score)
        chosen = behind[np.argsort(-counts[behind], kind="stable")[:MOST_OPTIONS]]
        columns = left, right, counts, singles[left], singles[right], scores, scores >= winner.score
        return [
            Pair(*values)
            for values in zip(*(each[chosen].tolist() for each in columns), strict=True)
        ]


class RoundQuiz(Quiz):
    invitation = msg("Before each round, you say which token it will remove.")

    def __init__(self, learning: UnigramLearning) -> None:
        self._learning = learning

    def __len__(self) -> int:
        return len(self._learning)

    def question(self, step: int) -> Question | None:
        judged = self._learning.frame(step).round
        if judged is None:
            return None
        losses, draw = judged.losses, Random(step)
        shown = self._learning.tokenizer_at(step - 1).shown

        def option(place: int) -> Option:
            loss = msg("loss {loss:,.2f}", loss=float(losses[place]))
            return Option(brief(shown(int(judged.ids[place]))), place < judged.removed, "", loss)

        # Single characters, whose loss is infinite, would be ruled out at a glance.
        safe = range(*losses.searchsorted([losses[judged.removed - 1] + _CLEAR_LOSS, np.inf]))
        kept = draw.sample(safe, min(len(safe), MOST_OPTIONS - 1))
        gone = draw.randrange(judged.removed)
        prompt = counted(
            "The next round removes {n:,} token. Which of these goes?",
            "The next round removes {n:,} tokens. Which of these goes?",
            judged.removed,
        )
        why = msg(
            "Unigram removes the tokens that the text misses least. Without “{token}”, its "
            "log-likelihood falls by {loss:,.2f}.",
            token=option(gone).text,
            loss=float(losses[gone]),
        )
        if not losses[gone]:
            why = msg(
                "No best split of a word needs “{token}”, so nothing is lost without it.",
                token=option(gone).text,
            )
        return contest(step, prompt, option(gone), list(map(option, kept)), why)
