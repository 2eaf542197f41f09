"""A training, step by step: the samples; each stage's mining, rounds and threshold; the result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.core.lesson import Chapter, Lesson
from engine.core.messages import Message, counted, msg
from engine.vision.training import words
from engine.vision.training.features import FAMILY_NAMES, Feature, count_features, family_of
from engine.vision.training.patches import Patches, mean_picture
from engine.vision.training.run import Training
from engine.vision.training.separation import Histograms, histograms, roc_curve
from engine.vision.training.stage import Stage, weights_after
from engine.vision.training.stumps import LEAST_ERROR, Split, Weights, best_threshold, split_at

PSEUDOCODE = (
    (0, msg("bring the samples to one size")),
    (0, msg("for each stage:")),
    (1, msg("mine negatives that still fool it")),
    (1, msg("until the stage meets its rates:")),
    (2, msg("take the feature of least error")),
    (2, msg("give its mistakes more weight")),
    (1, msg("set the stage’s threshold")),
    (0, msg("test on the held-out positives")),
)
_MOST_GAINERS = 30


class Phase(Enum):
    SAMPLES = auto()
    MINING = auto()
    ROUND = auto()
    STAGE = auto()
    RESULT = auto()


@dataclass(frozen=True, eq=False)
class TrainFrame(Chapter):
    phase: Phase
    number: int = 0  # of the stage, from 0
    rounds: int = 0  # that the stage has had so far
    histograms: Histograms | None = None
    error: float | None = None  # of a round's feature, as a share of the weight
    roc: NDArray[np.float64] | None = None
    operating_point: tuple[float, float] | None = None  # false alarms and hits
    gainers: Sequence[int] = ()  # the samples whose weight grew most
    weights: tuple[Weights, Weights] | None = None  # before the round and after it


@dataclass(frozen=True, eq=False)
class Trial:
    """A drawn feature, on the samples and weights that a step's round had."""

    node: np.void
    histograms: Histograms
    error: float
    verdict: Message


class TrainingLesson(Lesson[TrainFrame]):
    def __init__(
        self,
        training: Training,
        notes: Sequence[Message],
        first: Stage | None = None,
        rival: Message | None = None,
    ) -> None:
        """`first` has the samples of the first stage, if that has not been trained."""
        self.training, self.notes, self._rival = training, notes, rival
        self.stages = [*training.stages, *filter(None, [training.growing])]
        lengths = [len(each.nodes) + 1 + (each is not training.growing) for each in self.stages]
        self._starts = np.cumsum([1, *lengths])
        self._has_result = bool(training.stages) and training.growing is None
        self.stages = self.stages or list(filter(None, [first]))
        self._is_gentle = training.parameters.boosting == "gentle"
        self._latest: tuple[int, TrainFrame] | None = None
        self._patches: tuple[Stage, Patches] | None = None

    def __len__(self) -> int:
        return int(self._starts[-1]) + self._has_result

    def frame(self, step: int) -> TrainFrame:
        if self._latest is None or self._latest[0] != step:
            self._latest = step, self._frame(step)
        return self._latest[1]

    def step_of(self, stage: int, rounds: int = 0) -> int:
        return int(self._starts[stage]) + rounds

    @cached_property
    def mean_positive(self) -> NDArray[np.uint8]:
        return mean_picture(self.training.positives[:2000])

    @cached_property
    def backdrop(self) -> NDArray[np.uint8]:
        """The mean positive in middle greys, against which a feature's black and white show."""
        return self.mean_positive // 2 + 64

    @cached_property
    def shares_left(self) -> NDArray[np.float64]:
        """Of positives, held-out positives and negatives: at first, and after each stage."""
        training = self.training
        rates = [(1.0, 1.0), *((each.hit_rate, each.false_alarm) for each in training.stages)]
        kept, slipped = np.cumprod(rates, axis=0).T
        held_out = np.array([len(training.held_out), *training.held_out_passed])
        return np.column_stack([kept, held_out / (held_out[0] or np.nan), slipped])

    def sample(self, stage: int, index: int) -> tuple[NDArray[np.uint8], bool]:
        """Its pixels, and whether it is a positive."""
        own = self.stages[stage]
        if index < len(own.chosen):
            return self.training.positives[own.chosen[index]], True
        return own.mined.windows[index - len(own.chosen)], False

    def about_sample(self, frame: TrainFrame, index: int) -> Message:
        stage = self.stages[frame.number]
        kind = msg("A positive") if index < len(stage.chosen) else msg("A negative")
        if frame.weights is not None:
            before, after = (len(each) * each[index] for each in frame.weights)
            return msg(
                "{kind} with the value {value:.3f}. Its weight goes from {before:.1f} to "
                "{after:.1f} times the mean.",
                kind=kind,
                value=stage.values[frame.rounds - 1, index],
                before=before,
                after=after,
            )
        if not len(stage.nodes):
            return msg("{kind}, not yet trained on.", kind=kind)
        return msg(
            "{kind}. Its votes in stage {stage} sum to {total:z.2f}; {threshold:z.2f} passes.",
            kind=kind,
            stage=frame.number + 1,
            total=stage.sums()[index],
            threshold=stage.threshold,
        )

    def try_feature(self, feature: Feature, frame: TrainFrame) -> Trial:
        stage = self.stages[frame.number]
        if self._patches is None or self._patches[0] is not stage:
            self._patches = stage, Patches(stage.samples(self.training.positives))
        (values,), labels = self._patches[1].values(node := feature.node()), stage.labels
        earlier = frame.rounds - 1 if frame.phase is Phase.ROUND else 0
        weights = weights_after(stage.sums(earlier), labels, self._is_gentle)
        threshold = best_threshold(values, labels, weights, self._is_gentle)[1]
        error = split_at(threshold, values, labels, weights).error
        verdict = msg("Yours is wrong on {error:.1%} of the weight.", error=error)
        if earlier < len(stage.nodes):
            verdict = msg(
                "The feature drawn here is wrong on {yours:.1%} of the weight. The winner of "
                "stage {stage}, round {round} is wrong on {error:.1%}.",
                yours=error,
                round=earlier + 1,
                stage=frame.number + 1,
                error=_split_of(stage, earlier, weights).error,
            )
        return Trial(node[0], histograms(values, threshold, labels, weights), error, verdict)

    def _frame(self, step: int) -> TrainFrame:
        if step == 0:
            return self._opening()
        if step == self._starts[-1]:
            return self._result()
        number = int(np.searchsorted(self._starts, step, side="right")) - 1
        stage, rounds = self.stages[number], step - int(self._starts[number])
        if rounds == 0:
            return _mining(stage, number)
        return self._round(number, rounds) if rounds <= len(stage.nodes) else self._stage(number)

    def _opening(self) -> TrainFrame:
        parameters = self.training.parameters
        size = parameters.width, parameters.height
        caption = msg(
            "{n:,} positive windows of {width}×{height} are ready, and {held:,} more to test on.",
            n=len(self.training.positives),
            width=size[0],
            height=size[1],
            held=len(self.training.held_out),
        )
        pool = msg(
            "Each round tries all {n:,} features that fit the window.",
            n=count_features(*size, parameters.wide_lines),
        )
        return TrainFrame(caption, (0,), (pool,), Phase.SAMPLES)

    def _round(self, number: int, rounds: int) -> TrainFrame:
        stage, done = self.stages[number], rounds - 1
        node, labels, sums = stage.nodes[done], stage.labels, stage.sums(rounds)
        before, after = (
            weights_after(s, labels, self._is_gentle) for s in (stage.sums(done), sums)
        )
        split = _split_of(stage, done, before)
        so_far, gains = stage.cut_at(sums, self.training.parameters.hit_rate), after - before
        caption = msg(
            "Stage {stage}, round {round}: a {family} is wrong on {error:.1%} of the weight. "
            "To keep the positives, the stage lets {false:.0%} slip.",
            stage=number + 1,
            round=rounds,
            family=FAMILY_NAMES[family_of(node)],
            error=split.error,
            false=so_far.false_alarm,
        )
        if stage.is_large:  # its threshold is not set to keep the positives
            caption = msg(
                "Round {round}: a {family} is wrong on {error:.1%} of the weight. "
                "All the votes so far keep {hits:.1%} and let {false:.1%} slip.",
                round=rounds,
                family=FAMILY_NAMES[family_of(node)],
                error=split.error,
                hits=so_far.hit_rate,
                false=so_far.false_alarm,
            )
        in_class = np.arange(len(gains)) - len(stage.chosen) * ~labels  # equals take turns
        most = np.lexsort([in_class, -gains])[:_MOST_GAINERS]
        return TrainFrame(
            *(caption, (4, 5), _vote_formula(split, node, self._is_gentle), Phase.ROUND),
            *(number, rounds, histograms(stage.values[done], split.threshold, labels, before)),
            error=split.error,
            roc=roc_curve(sums, labels),
            operating_point=(so_far.false_alarm, so_far.hit_rate),
            gainers=most[gains[most] > 1e-12].tolist(),
            weights=(before, after),
        )

    def _stage(self, number: int) -> TrainFrame:
        stage, (before, after) = self.stages[number], self.shares_left[number : number + 2]
        sums, labels = stage.sums(), stage.labels
        formula = [
            msg("pass if Σ votes ≥ {threshold:z.2f}", threshold=stage.threshold),
            msg(
                "positives: {before:.1%} × {rate:.1%} = {after:.1%}",
                before=before[0],
                rate=stage.hit_rate,
                after=after[0],
            ),
            msg(
                "negatives: {before} × {rate:.1%} = {after}",
                before=words.one_in(before[2]),
                rate=stage.false_alarm,
                after=words.one_in(after[2]),
            ),
        ]
        even = weights_after(np.zeros(len(sums)), labels, True)
        return TrainFrame(
            *(words.stage_words(stage, number), (6,), tuple(formula), Phase.STAGE),
            *(number, len(stage.nodes), histograms(sums, stage.threshold, labels, even)),
            roc=roc_curve(sums, labels),
            operating_point=(stage.false_alarm, stage.hit_rate),
        )

    def _result(self) -> TrainFrame:
        training, last = self.training, self._stage(len(self.stages) - 1)
        formula = words.cost_words(training), self._rival, words.ending_words(training)
        return replace(
            last,
            caption=words.summary(training),
            lines=(7,),
            formula=tuple(filter(None, formula)),
            phase=Phase.RESULT,
            histograms=None,
        )


def _split_of(stage: Stage, done: int, weights: Weights) -> Split:
    threshold = float(stage.nodes["threshold"][done])
    return split_at(threshold, stage.values[done], stage.labels, weights)


def _mining(stage: Stage, number: int) -> TrainFrame:
    mined = stage.mined
    taken = counted("{n:,} negative", "{n:,} negatives", len(mined.windows))
    if number == 0:
        caption = msg("Stage 1 starts with {taken}: any windows of the backgrounds.", taken=taken)
        formula = msg("Nothing has been learned yet, so every window with some contrast counts.")
    else:
        caption = msg(
            "Stage {stage} gets {taken}: background windows that passed every stage so far.",
            stage=number + 1,
            taken=taken,
        )
        formula = msg(
            "{fooled:,} of {searched:,} windows passed: {rate}",
            fooled=mined.fooled,
            searched=mined.searched,
            rate=words.one_in(mined.fooled / max(mined.searched, 1)),
        )
    return TrainFrame(caption, (2,), (formula,), Phase.MINING, number)


def _vote_formula(split: Split, node: np.void, is_gentle: bool) -> tuple[Message, ...]:
    votes = node["votes"].tolist()
    if is_gentle:
        sides = zip(
            (msg("below"), msg("above")), split.positive, split.negative, votes, strict=True
        )
        return msg("vote = (pos − neg) / (pos + neg)"), *(
            msg(
                "{side}: ({pos:.2f} − {neg:.2f}) / {both:.2f} = {vote:+.2f}",
                side=side,
                pos=pos,
                neg=neg,
                both=pos + neg,
                vote=vote,
            )
            for side, pos, neg, vote in sides
        )
    beta = float(np.exp(-abs(votes[0])))
    error = max(split.error, LEAST_ERROR)
    return (
        msg("β = ε / (1 − ε) = {error:.1%} / {rest:.1%}", error=error, rest=1 - error),
        msg("vote α = ln(1 / β) = {alpha:.2f}", alpha=abs(votes[0])),
        msg("weight × {beta:.3f} where it was right", beta=beta),
    )
