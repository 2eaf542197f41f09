"""The lessons on distances between points of the plane: Minkowski's and the cosine."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum

import numpy as np

from engine.core.language import language
from engine.core.lesson import Chapter, Lesson
from engine.core.messages import Message, msg, numeral
from engine.distances.measures import Floats, cosine, minkowski
from engine.neighbours.metrics.examples import Point

_ROUNDING = 1e-9
_TURN = np.linspace(0, 2 * np.pi, 361)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)]).round(15)  # exactly on the axes
_POWERS = np.geomspace(0.25, 16, 49)


def unit_ball(p: float) -> Floats:
    """The outline of the points that are 1 from the origin."""
    return np.asarray(_CIRCLE / minkowski(_CIRCLE, [[0, 0]], p))


@dataclass(frozen=True)
class Triangle:
    """A distance straight from A to B, and the two legs by way of C."""

    direct: float
    first_leg: float
    second_leg: float

    @classmethod
    def among(cls, distances: Floats) -> "Triangle":
        return cls(distances[0, 1], distances[0, 2], distances[2, 1])

    @property
    def detour(self) -> float:
        return self.first_leg + self.second_leg

    @property
    def broken(self) -> bool:
        return bool(self.direct > self.detour * (1 + _ROUNDING) + _ROUNDING)

    @property
    def sums(self) -> tuple[Message, ...]:
        return (
            msg("d(A, B) = {d:.4g}", d=self.direct),
            msg(
                "d(A, C) + d(C, B)\n= {first:.4g} + {second:.4g} = {detour:.4g}",
                first=self.first_leg,
                second=self.second_leg,
                detour=self.detour,
            ),
        )

    @property
    def verdict(self) -> Message:
        if self.broken:
            return msg(
                "A to B is {d:.4g}, but by way of C only {detour:.4g}: "
                "the triangle inequality is broken.",
                d=self.direct,
                detour=self.detour,
            )
        return msg(
            "A to B is {d:.4g}, and by way of C {detour:.4g}: the triangle inequality holds.",
            d=self.direct,
            detour=self.detour,
        )


class ShortLesson(Lesson[Chapter]):
    """Each step has its own line of the pseudocode."""

    pseudocode: Sequence[tuple[int, Message]]
    _steps: Sequence[tuple[Message, ...]]  # a caption, then the formula

    def __len__(self) -> int:
        return len(self._steps)

    def frame(self, step: int) -> Chapter:
        return Chapter(self._steps[step][0], (step,), self._steps[step][1:])


class MinkowskiStep(IntEnum):
    DIFFERENCES, POWERS, ROOT, BALL, TRIANGLE = range(5)


class MinkowskiLesson(ShortLesson):
    def __init__(self, points: Sequence[Point], p: float) -> None:
        self.points, self.p = np.array(points), p
        start, end = self.points[:2]
        self.triangle = self._triangle(p)
        self.gaps = np.abs(end - start)
        self.staircase = np.array([start, (end[0], start[1]), end])
        self.unit_ball = unit_ball(p)
        self.ball = start + self.triangle.direct * self.unit_ball
        self.usual_balls = [unit_ball(each) for each in (1, 2, math.inf)]
        triangles = [self._triangle(each) for each in _POWERS]
        self.by_power = np.array(
            [(np.log10(p), t.direct, t.detour) for p, t in zip(_POWERS, triangles, strict=True)]
        )
        is_largest = p == math.inf
        self.pseudocode = (
            (0, msg("take the difference on each axis")),
            (0, msg("compare them") if is_largest else msg("raise each to the power p, and add")),
            (0, msg("keep the largest") if is_largest else msg("take the p-th root")),
            (0, msg("draw all points equally far (the ball)")),
            (0, msg("is the way through C shorter?")),
        )
        self._steps = (
            self._differences(),
            *(self._largest() if is_largest else self._powers()),
            (
                msg(
                    "Every point on the outline is {d:.4g} from A, just as B is: {shape}.",
                    d=self.triangle.direct,
                    shape=self._shape(),
                ),
                msg("all x with d(A, x) = {d:.4g}", d=self.triangle.direct),
            ),
            (self.triangle.verdict, *self.triangle.sums),
        )

    @property
    def name(self) -> Message:
        if self.p == math.inf:
            return msg("Chebyshev (p = ∞)")
        names = {1.0: msg("Manhattan"), 2.0: msg("Euclid")}
        return msg("{name} (p = {p:g})", name=names.get(self.p, msg("Minkowski")), p=self.p)

    def _triangle(self, p: float) -> Triangle:
        return Triangle.among(minkowski(self.points, self.points, p))

    def _differences(self) -> tuple[Message, ...]:
        (ax, ay), (bx, by), (across, up) = *self.points[:2], self.gaps
        return (
            msg("B is {across:.4g} from A along x, and {up:.4g} along y.", across=across, up=up),
            msg("|Δx| = |{b:g} − ({a:g})| = {gap:.4g}", a=ax, b=bx, gap=across),
            msg("|Δy| = |{b:g} − ({a:g})| = {gap:.4g}", a=ay, b=by, gap=up),
        )

    def _largest(self) -> list[tuple[Message, ...]]:
        (small, large), (across, up) = np.sort(self.gaps), self.gaps
        return [
            (
                msg(
                    "As p grows without end, {small:.4g} adds nothing beside {large:.4g}.",
                    small=small,
                    large=large,
                ),
                msg("d = max(|Δx|, |Δy|)"),
            ),
            (
                msg("{name}: A and B are {d:.4g} apart.", name=self.name, d=large),
                msg("d = max({across:.4g}, {up:.4g}) = {d:.4g}", across=across, up=up, d=large),
            ),
        ]

    def _powers(self) -> list[tuple[Message, ...]]:
        # Decimals, because 20 to the power 1,000 is beyond a float.
        x, y = (Decimal(f"{gap:.12g}") ** Decimal(self.p) for gap in self.gaps)
        x_text, y_text, total = (_short(each) for each in (x, y, x + y))
        (across, up), p, direct = self.gaps, self.p, self.triangle.direct
        return [
            (
                msg(
                    "To the power {p:g} they are {x} and {y}, together {total}.",
                    p=p,
                    x=x_text,
                    y=y_text,
                    total=total,
                ),
                msg("|Δx|^p + |Δy|^p"),
                msg("= {across:.4g}^{p:g} + {up:.4g}^{p:g}", across=across, up=up, p=p),
                msg("= {total}", total=total),
            ),
            (
                msg("{name}: A and B are {d:.4g} apart.", name=self.name, d=direct),
                msg("d = (|Δx|^p + |Δy|^p)^(1/p)"),
                msg("= {total}^(1/{p:g}) = {d:.4g}", total=total, p=p, d=direct),
            ),
        ]

    def _shape(self) -> Message:
        if self.p < 1:
            return msg("a star, whose sides cave in")
        exact = {1.0: msg("a diamond"), 2.0: msg("a circle"), math.inf: msg("a square")}
        return exact.get(
            self.p, msg("a rounded diamond") if self.p < 2 else msg("a rounded square")
        )


def _short(number: Decimal) -> str:
    return language().number(
        format(float(number) if abs(number.adjusted()) < 300 else number, ".4g")
    )


class CosineStep(IntEnum):
    PRODUCT, LENGTHS, SIMILARITY, DISTANCE, TRIANGLE = range(5)


class CosineLesson(ShortLesson):
    """C is the direction halfway between A and B."""

    def __init__(self, points: Sequence[Point], as_angle: bool) -> None:
        self.points, self.as_angle = np.array(points), as_angle
        self.lengths = np.linalg.norm(self.points, axis=1)
        self.angle = float(cosine(self.points, self.points, as_angle=True)[0, 1])
        self.similarity = round(math.cos(self.angle), 12) + 0.0
        first, second = np.arctan2(self.points[:, 1], self.points[:, 0])
        turns = first + np.linspace(0, math.remainder(second - first, 2 * math.pi), 61)
        self.circle, self.arc = _CIRCLE, np.column_stack([np.cos(turns), np.sin(turns)])
        self.halfway = self.arc[len(self.arc) // 2]
        three = np.vstack([self.points, self.halfway])
        self.triangle = Triangle.among(cosine(three, three, as_angle))
        half = _CIRCLE[: len(_CIRCLE) // 2 + 1]
        self.by_angle = np.column_stack(
            [
                np.degrees(_TURN[: len(half)]),
                *(cosine(half, half[:1], as_is) for as_is in (False, True)),
            ]
        )
        self.pseudocode = (
            (0, msg("multiply axis by axis, and add")),
            (0, msg("measure both lengths")),
            (0, msg("divide by them: the similarity")),
            (0, msg("take its angle") if as_angle else msg("take it from 1")),
            (0, msg("is the way through C shorter?")),
        )
        self._steps = (*self._to_similarity(), self._distance())
        if self.has_directions:
            self._steps += ((self.triangle.verdict, *self.triangle.sums),)

    @property
    def has_directions(self) -> bool:
        return bool(self.lengths.all())

    def _to_similarity(self) -> list[tuple[Message, ...]]:
        ((ax, ay), (bx, by)), (a, b) = self.points, self.lengths
        product, similarity = round(float(self.points[0] @ self.points[1]), 9), self.similarity
        dividing: tuple[Message, ...] = (
            msg("At length 1 only direction is left: the similarity is {s:.3f}.", s=similarity),
            msg("cos θ = A·B / (‖A‖ ‖B‖)"),
            msg("= {dot:.4g} / ({a:.4g} × {b:.4g}) = {s:.3f}", dot=product, a=a, b=b, s=similarity),
        )
        if not self.has_directions:
            dividing = (
                msg(
                    "A zero vector has no direction. The similarity counts as {s:g}.", s=similarity
                ),
                msg("cos θ = 0 / 0, taken as {s:g}", s=similarity),
            )
        return [
            (
                msg("The dot product of A and B is {dot:.4g}.", dot=product),
                msg("A·B = {ax:g} × {bx:g} + {ay:g} × {by:g}", ax=ax, bx=bx, ay=ay, by=by),
                msg("= {total}", total=numeral(product, ".4g")),
            ),
            (
                msg("A is {a:.4g} long, and B is {b:.4g}.", a=a, b=b),
                msg("‖A‖ = √({x:g}² + {y:g}²) = {size:.4g}", x=abs(ax), y=abs(ay), size=a),
                msg("‖B‖ = √({x:g}² + {y:g}²) = {size:.4g}", x=abs(bx), y=abs(by), size=b),
            ),
            dividing,
        ]

    def _distance(self) -> tuple[Message, ...]:
        direct, degrees = self.triangle.direct, math.degrees(self.angle)
        if self.as_angle:
            return (
                msg("The angle is {degrees:.1f}°, or {d:.4g} radians.", degrees=degrees, d=direct),
                msg("d = θ = arccos({s:.3f}) = {d:.4g}", s=self.similarity, d=direct),
            )
        return (
            msg("At {degrees:.1f}°, the distance is {d:.4g}.", degrees=degrees, d=direct),
            msg("d = 1 − cos θ"),
            msg("= 1 − ({s:.3f}) = {d:.4g}", s=self.similarity, d=direct),
        )
