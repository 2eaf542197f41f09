"""The best split of one word, told one place at a time."""

import numpy as np

from engine.core.messages import Message, counted, msg
from engine.tokens import shapes
from engine.tokens.explanation import brief
from engine.tokens.model import NO_TOKEN, WordStep, spans_of
from engine.tokens.shapes import Edge, Pseudocode
from engine.tokens.unigram.lattice import Lattice, best_splits, longest_splits, room_for_ways
from engine.tokens.unigram.prefix_steps import Spans
from engine.tokens.units import Units, show_each

PSEUDOCODE: Pseudocode = (
    (0, msg("cut the text into words")),
    (0, msg("for each place in a word:")),
    (1, msg("for each token that ends there:")),
    (2, msg("score = best[its start] + ln p")),
    (1, msg("best[place] = the highest score")),
    (0, msg("follow the best tokens back")),
)

Path = tuple[Edge, ...]


class ViterbiSteps:
    """The lattice's last token stands for an unknown character."""

    def __init__(self, word: Units, lattice: Lattice, unknown_id: int) -> None:
        self._letters, self._lattice, self._unknown_id = show_each(word), lattice, unknown_id
        self._ways = room_for_ways(len(word))
        best_splits(lattice, np.array([0, len(word)]), self._ways, np.empty_like(word))
        self._best = tuple(self._ways.scores.tolist())
        self._edges = tuple(edge for start in range(len(word)) for edge in self._leaving(start))
        self._paths: list[Path] = [()]
        for end, token in enumerate(self._ways.last_tokens[1:].tolist(), 1):
            last = self._edge(end - int(lattice.lengths[token]), token)
            self._paths.append((*self._paths[last.start], last))

    def ending_in(self, spans: Spans) -> list[WordStep]:
        """`spans` are the best path's tokens, once unknown ones are fused."""
        places = [self._at(place) for place in range(1, len(self._letters) + 1)]
        return [*places, self._closing(spans)]

    def _leaving(self, start: int) -> list[Edge]:
        edges, token = [], int(self._lattice.longest[start])
        while token != NO_TOKEN:
            edges.append(self._edge(start, token))
            token = int(self._lattice.shorter[token])
        return edges

    def _edge(self, start: int, token: int) -> Edge:
        lattice = self._lattice
        number = self._unknown_id if token == len(lattice.lengths) - 1 else token
        end = start + int(lattice.lengths[token])
        return Edge(start, end, number, float(lattice.log_probabilities[token]))

    def _shown(self, edge: Edge) -> str:
        return "".join(self._letters[edge.start : edge.end])

    def _spelled(self, path: Path) -> str:
        return brief("·".join(map(self._shown, path)))

    def _at(self, place: int) -> WordStep:
        arriving = tuple(edge for edge in self._edges if edge.end == place)
        path = self._paths[place]
        winner, score = path[-1], self._best[place]
        token = brief(self._shown(winner))
        if winner.token == self._unknown_id:
            caption = msg(
                "“{token}” is unknown and pays a penalty, so place {place} scores {score:.2f}.",
                token=token,
                place=place,
                score=score,
            )
        else:
            caption = counted(
                "{n} token ends at place {place}, “{token}”, and the way through it scores "
                "{score:.2f}.",
                "{n} tokens end at place {place}, and the way through “{token}” scores best, "
                "{score:.2f}.",
                n=len(arriving),
                place=place,
                token=token,
                score=score,
            )
        formula = (
            msg("ln p({token}) = {log:.2f}", token=token, log=winner.log_probability),
            msg("best[{place}] = best[{start}] + ln p", place=place, start=winner.start),
            msg(
                "= {before:.2f} − {cost:.2f} = {score:.2f}",
                before=self._best[winner.start],
                cost=abs(winner.log_probability),
                score=score,
            ),
        )
        lattice = shapes.Lattice(self._edges, self._best[: place + 1], arriving, path, ())
        spans = tuple((edge.start, edge.end, edge.token) for edge in path)
        return WordStep(caption, (1, 2, 3, 4), formula, spans, lattice=lattice)

    def _closing(self, spans: Spans) -> WordStep:
        path, greedy = self._paths[-1], self._longest_path()
        score, greedy_score = self._best[-1], sum(edge.log_probability for edge in greedy)
        formula = (
            msg("best split: ln p = {score:.2f}", score=score),
            msg("longest prefix: ln p = {score:.2f}", score=greedy_score),
        )
        lattice = shapes.Lattice(self._edges, self._best, (), path, greedy)
        return WordStep(self._verdict(path, greedy), (5,), formula, spans, lattice=lattice)

    def _longest_path(self) -> Path:
        tokens = np.full_like(self._lattice.longest, NO_TOKEN)
        longest_splits(self._lattice, tokens)
        return tuple(self._edge(start, token) for start, _, token in spans_of(tokens))

    def _verdict(self, path: Path, greedy: Path) -> Message:
        if path == greedy:
            return msg(
                "The best split is {split}, scoring {score:.2f}, and longest prefix agrees.",
                split=self._spelled(path),
                score=self._best[-1],
            )
        same = next(at for at, edge in enumerate(path) if edge != greedy[at])
        return msg(
            "At place {place} the best split takes “{best}”, where longest prefix takes "
            "“{longest}”.",
            best=brief(self._shown(path[same])),
            place=path[same].start,
            longest=brief(self._shown(greedy[same])),
        )
