"""The methods one by one; then the trees in ever more dimensions; then the second stage."""

from dataclasses import dataclass

import numpy as np

from engine.core.lesson import Chapter, Lesson
from engine.core.memo import Memo
from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.neighbours.scene import Scene
from engine.neighbours.search.lessons import vectors as data
from engine.neighbours.search.lessons.choices import SHORT_TITLES, RaceSettings
from engine.neighbours.search.lessons.race import TREES, Entrant, Trial, build_all, decline, race
from engine.neighbours.search.lessons.reranking import rerank
from engine.neighbours.search.npy import read_npy
from engine.neighbours.search.preparation import prepare_search

PSEUDOCODE = (
    (0, msg("for each method and effort:")),
    (1, msg("answer the held-out queries")),
    (1, msg("count the true nearest found")),
    (0, msg("for more and more columns:")),
    (1, msg("set trees against brute force")),
    (0, msg("fetch candidates fast")),
    (0, msg("learn which are good matches")),
    (0, msg("rerank for other queries")),
)
GOOD_RECALL = 0.9


@dataclass(frozen=True, eq=False)
class SpeedFrame(Chapter):
    methods: int  # how many have raced
    dimensions: int = 0  # how many have been tried
    stages: int = 0  # of the retrieval, that have been judged
    method: str | None = None  # that this step is about


class SpeedLesson(Lesson[SpeedFrame]):
    def __init__(
        self,
        vectors: data.Vectors,
        entrants: dict[str, Entrant],
        settings: RaceSettings,
        progress: Progress,
    ) -> None:
        self.summary, self.timed = vectors.summary, settings.timed
        self.k = k = min(settings.k, len(vectors.points))
        self._build_seconds = {method: each.seconds for method, each in entrants.items()}
        self.curves = race(entrants, vectors, k, self.timed, progress)
        self.decline = decline(vectors, k, self.timed, settings.seed, progress)
        graph, brute = entrants["graph"].built, entrants["brute"].built
        self.reranking = rerank(vectors, graph, brute, k, progress)
        # A tree's distances cost more than brute force's, so saving fewer than half is no help.
        self.break_even = 1.0 if self.timed else 0.5
        self._frames = [
            *map(self._method_frame, range(len(self.curves))),
            *map(self._dimension_frame, range(len(self.decline.dimensions))),
            *self._stage_frames(),
        ]

    def __len__(self) -> int:
        return len(self._frames)

    def frame(self, step: int) -> SpeedFrame:
        return self._frames[step]

    def step_of_dimension(self, dimensions: float) -> int:
        gaps = np.abs(np.log(self.decline.dimensions) - np.log(dimensions))
        return len(self.curves) + int(gaps.argmin())

    def cost(self, trial: Trial) -> float:
        return trial.rate if self.timed else trial.work

    def good_trial(self, method: str) -> Trial:
        """The first with a good recall, or else the last."""
        trials = self.curves[method]
        return next((each for each in trials if each.recall >= GOOD_RECALL), trials[-1])

    @property
    def useless_from(self) -> int | None:
        """The dimension from which on neither tree helps."""
        helps = np.min(list(self.decline.shares.values()), axis=0) < self.break_even
        after = int(np.flatnonzero(helps).max(initial=-1)) + 1
        return self.decline.dimensions[after] if after < len(helps) else None

    def about(self, method: str, trial: Trial) -> Message:
        title = SHORT_TITLES[method]
        return msg(
            "{method} finds {recall:.1%} of the {k} nearest, {cost}.",
            method=title
            if method in ("brute", *TREES)
            else msg("{method} at effort {effort:,}", method=title, effort=trial.effort),
            recall=trial.recall,
            k=self.k,
            cost=msg("at {rate:,.0f} queries a second", rate=trial.rate)
            if self.timed
            else msg("with {work:,.0f} distances a query", work=trial.work),
        )

    def _method_frame(self, place: int) -> SpeedFrame:
        method = list(self.curves)[place]
        trial, brute = self.good_trial(method), self.curves["brute"][0]
        formula = [
            msg(
                "share found (recall) = {found:.2f} / {k} = {recall:.1%}",
                found=trial.recall * self.k,
                k=self.k,
                recall=trial.recall,
            ),
            msg(
                "against brute force: {own:,.0f} / {brute:,.0f} = {ratio:.2f}",
                own=self.cost(trial),
                brute=self.cost(brute),
                ratio=self.cost(trial) / self.cost(brute),
            ),
        ]
        if self.timed:
            formula.append(msg("built in {ms:,.1f} ms", ms=1000 * self._build_seconds[method]))
        caption = self.about(method, trial)
        return SpeedFrame(caption, (1, 2), tuple(formula), place + 1, method=method)

    def _dimension_frame(self, place: int) -> SpeedFrame:
        columns, own = self.decline.dimensions[place], self.decline.own_columns
        kd, ball = (self.decline.shares[tree][place] for tree in TREES)
        where = counted("In {n} dimension", "In {n} dimensions", columns)
        if columns > own:
            where = msg("{where} ({n} of noise)", where=where, n=columns - own)
        caption = msg(
            "{where}, the KD-tree needs {kd:.1%} of brute force’s {cost}, "
            "the ball tree {ball:.1%}.",
            where=where,
            kd=kd,
            ball=ball,
            cost=msg("time") if self.timed else msg("distances"),
        )
        helps = min(kd, ball) < self.break_even
        share, limit = min(kd, ball), self.break_even
        formula = (
            msg("{share:.1%} < {limit:.0%}: a tree helps", share=share, limit=limit)
            if helps
            else msg("{share:.1%} ≥ {limit:.0%}: no help", share=share, limit=limit),
            msg(
                "to skip much, a tree needs far more than 2^{d} points; here are {n:,}",
                d=columns,
                n=self.decline.points,
            ),
        )
        return SpeedFrame(caption, (4,), formula, len(self.curves), place + 1)

    def _stage_frames(self) -> list[SpeedFrame]:
        own, k = self.reranking, self.k
        before, after = own.by_distance[k - 1], own.by_model[k - 1]
        fetched = msg(
            "Stage 1: the graph searches {columns} for {n} candidates; {share:.0%} of the "
            "first {k} are good matches.",
            columns=counted("{n:,} column", "{n:,} columns", own.columns_searched),
            n=len(own.by_distance),
            share=before,
            k=k,
        )
        learned = msg(
            "Stage 2: a model (logistic regression) learns from the candidates of {n} queries.",
            n=own.learned_from,
        )
        judged = msg(
            "On {n} other queries, reranking takes the good matches in the first {k} "
            "from {before:.0%} to {after:.0%}.",
            n=own.judged_on,
            k=k,
            before=before,
            after=after,
        )
        meaning = msg("a good match {match}", match=own.match)
        done = len(self.curves), len(self.decline.dimensions)
        return [
            SpeedFrame(fetched, (5,), (meaning,), *done, 1),
            SpeedFrame(learned, (6,), (self._model_formula(),), *done, 1),
            SpeedFrame(judged, (7,), (meaning, self._model_formula()), *done, 2),
        ]

    def _model_formula(self) -> Message:
        weights = self.reranking.weights
        if weights is None:
            return msg("all candidates are equally good, so their order stays")
        formula = msg("score = {weight:.2f} × distance", weight=weights[0])
        for place in np.argsort(-np.abs(weights[1:]), kind="stable")[:2] + 1:
            formula = msg(
                "{start}\n   {sign} {weight:.2f} × difference in column {n}",
                start=formula,
                sign="−" if weights[place] < 0 else "+",
                weight=abs(weights[place]),
                n=place,
            )
        return msg("{start} + …", start=formula)


class Races:
    """Call it on the worker. The indexes are built again only for other data."""

    def __init__(self) -> None:
        self._field = Memo(_field)

    def __call__(
        self,
        origin: Scene | tuple[Source, object] | None,
        settings: RaceSettings,
        progress: Progress,
    ) -> SpeedLesson:
        """`origin` is the tab's data, or a file and its version, or None for generated points."""
        progress.begin(msg("Preparing the searches (slow only the first time)"))
        prepare_search()
        size = settings.rows, settings.dimensions
        vectors, entrants = self._field(origin, size, settings.seed, progress=progress)
        return SpeedLesson(vectors, entrants, settings, progress)


def _field(
    origin: Scene | tuple[Source, object] | None,
    size: tuple[int, int],
    seed: int,
    progress: Progress,
) -> tuple[data.Vectors, dict[str, Entrant]]:
    if origin is None:
        vectors = data.generated(*size, seed)
    elif isinstance(origin, Scene):
        own = origin.problem
        vectors = data.from_table(origin.vectors, own.answers, bool(own.classes), own.target, seed)
    else:
        vectors = data.held_out(read_npy(origin[0], progress), seed)
    return vectors, build_all(vectors, seed, progress)
