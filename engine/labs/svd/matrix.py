"""A 2×2 matrix as rotate, stretch, rotate, beside its eigendecomposition."""

import numpy as np
import polars as pl

from engine.core.layers import Dots, Layer, Line, Tags
from engine.core.messages import Message, msg, numeral
from engine.labs.controls import Cells
from engine.labs.lab import Given, LabLesson, cell_number, table_output
from engine.labs.panels import Chart, Sheet, View
from engine.labs.spelling import figure, in_a_row
from engine.labs.svd.algebra import Floats, real_eigen, rotate_stretch_rotate, rotation
from engine.labs.svd.settings import SvdSettings

EXAMPLES: dict[str, tuple[tuple[float, float], ...]] = {
    "general": ((1.5, 1), (0.2, 0.7)),
    "symmetric": ((1.5, 0.5), (0.5, 1)),
    "shear": ((1, 1), (0, 1)),
    "turn": ((0, -1), (1, 0)),
    "flat": ((1, 1), (0.5, 0.5)),
}
_FRAMES = 5  # for each of the three moves
_ANGLES = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_BEADS, _GAP = _CIRCLE[:-1:8], [np.nan, np.nan]
# A letter that shows turns and mirroring, which a circle hides.
_LETTER = np.array([[-0.2, -0.5], [-0.2, 0.5], [0.3, 0.5], _GAP, [-0.2, 0.05], [0.15, 0.05]])
_OBSTACLES = {
    "complex": (msg("No real eigenvectors:"), msg("every direction is turned.")),
    "defective": (msg("Only one eigenvector,"), msg("and a basis needs two.")),
}


def _pair(values: Floats) -> list[str]:
    shown = np.where(np.abs(values) < 1e-12 * np.abs(values).max(), 0, values) + 0.0
    return [figure(each, ".2f" if abs(each) < 1000 else ".2g") for each in shown]


class MatrixLesson(LabLesson):
    pseudocode = (
        (0, msg("start with the unit circle")),
        (0, msg("rotate by Vᵀ  (eigen: apply P⁻¹)")),
        (0, msg("stretch by Σ  (eigen: by Λ)")),
        (0, msg("rotate by U  (eigen: apply P)")),
    )

    def __init__(self, given: Given, settings: SvdSettings) -> None:
        key = f"matrix-{settings.example}"
        example = [[numeral(each) for each in row] for row in EXAMPLES[settings.example]]
        cells = given.cells(key, example)
        cells = cells if len(cells) == 2 else example
        typed = [[cell_number(each, msg("The matrix")) for each in row] for row in cells]
        self.matrix = np.asarray(rotation(settings.turn) @ np.array(typed), float)
        self.first, self.stretch, self.last = rotate_stretch_rotate(self.matrix)
        self.eigen = real_eigen(self.matrix)
        self.factors: dict[str, Floats] = {
            "Vᵀ": rotation(self.first),
            "Σ": np.diag(self.stretch),
            "U": rotation(self.last),
        }
        if not isinstance(self.eigen, str):
            values, vectors = self.eigen
            inverse = np.asarray(np.linalg.inv(vectors), float)
            self.factors |= {"P⁻¹": inverse, "Λ": np.diag(values), "P": vectors}
        maps = np.array([each for step in range(len(self)) for each in self.maps(step)])
        self._reach = 1.1 * np.linalg.norm(maps, axis=2).max(axis=0)  # across and up, at any step
        self.controls = [Cells(key, msg("The matrix"), (msg("x goes to"), msg("y goes to")), cells)]
        self.outputs = [table_output(msg("The factors…"), "factors.csv", self._table)]

    def __len__(self) -> int:
        return 3 * _FRAMES + 1

    def maps(self, step: int) -> list[Floats]:
        """What has been done to the plane so far: by the SVD, and by the eigenvectors if any."""
        done = np.clip(step / _FRAMES - np.arange(3), 0, 1)
        stretch = np.diag(1 + done[1] * (self.stretch - 1))
        by_svd = rotation(done[2] * self.last) @ stretch @ rotation(done[0] * self.first)
        if isinstance(self.eigen, str):
            return [by_svd]
        by_eigen = np.eye(2)
        for share, name in zip(done, ("P⁻¹", "Λ", "P"), strict=True):
            by_eigen = ((1 - share) * np.eye(2) + share * self.factors[name]) @ by_eigen
        return [by_svd, by_eigen]

    def view(self, step: int, picked: int | None) -> View:
        move, maps = -(-step // _FRAMES), self.maps(step)
        formula = [
            msg(
                "A = turn({last:.0f}°) · stretch({one:.3g}, {two:.3g}) · turn({first:.0f}°)",
                last=self.last,
                one=self.stretch[0],
                two=self.stretch[1],
                first=self.first,
            )
        ]
        if self.stretch[1] < 0:
            formula.append(msg("A mirrors, so the second singular value is given a minus sign."))
        bead = picked % len(_BEADS) if picked is not None else None
        notes = []
        if bead is not None:
            start = _BEADS[bead]
            notes.append(
                msg(
                    "The point ({start}) is now at ({now}), and A takes it to ({end}).",
                    start=in_a_row(_pair(start)),
                    now=in_a_row(_pair(maps[0] @ start)),
                    end=in_a_row(_pair(self.matrix @ start)),
                )
            )
        sheets = [self._sheet(msg("SVD: A = U Σ Vᵀ"), ("U", "Σ", "Vᵀ"), move)]
        if isinstance(self.eigen, str):
            values = [
                [figure(each, ".3g").replace("j", "i") for each in np.linalg.eigvals(self.matrix)]
            ]
            sheets.append(Sheet(msg("No real eigendecomposition"), ("λ₁", "λ₂"), values))
        else:
            sheets.append(self._sheet(msg("Eigen: A = P Λ P⁻¹"), ("P", "Λ", "P⁻¹"), move))
        planes = self._planes(maps, bead)
        return View(self._caption(step, move), (move,), tuple(formula), planes, sheets, notes)

    def _caption(self, step: int, move: int) -> Message:
        one, two = self.stretch
        done = (step - (move - 1) * _FRAMES) / _FRAMES
        if step == 0:
            return msg("The circle of radius 1, with the two directions that each method follows.")
        if move == 1:
            return msg(
                "Vᵀ rotates by {angle:.0f}°, onto the axes: {done:.0%} done.",
                angle=self.first,
                done=done,
            )
        if move == 2:
            return msg(
                "Σ stretches the axes by {a:.3g} and {b:.3g}: {done:.0%} done.",
                a=one,
                b=two,
                done=done,
            )
        if done < 1:
            return msg("U rotates by {angle:.0f}°: {done:.0%} done.", angle=self.last, done=done)
        if isinstance(self.eigen, str):
            eigen = msg("it has no real eigendecomposition")
        else:
            eigen = msg(
                "its eigenvalues are {a:.3g} and {b:.3g}", a=self.eigen[0][0], b=self.eigen[0][1]
            )
        return msg(
            "A rotates by {first:.0f}°, stretches by {a:.3g} and {b:.3g}, "
            "and rotates by {last:.0f}°; {eigen}.",
            first=self.first,
            a=one,
            b=two,
            last=self.last,
            eigen=eigen,
        )

    def _sheet(self, title: Message, names: tuple[str, ...], move: int) -> Sheet:
        rows = [["   ".join(_pair(self.factors[name][row])) for name in names] for row in range(2)]
        return Sheet(title, names, rows, {(row, 3 - move): "candidate" for row in range(2) if move})

    def _planes(self, maps: list[Floats], bead: int | None) -> Chart:
        (reach, height), layers, picks = self._reach, list[Layer](), []
        centres = np.array([[-1.1 * reach, 0], [1.1 * reach, 0]])
        cross = self._reach * np.array([[-1, 0], [1, 0], _GAP, [0, -1], [0, 1]])
        followed = self.factors["Vᵀ"], self.factors.get("P", np.eye(2)).T
        for centre, own, directions in zip(centres, maps, followed, strict=False):
            beads = _BEADS @ own.T + centre
            picks.append(beads)
            layers += [
                Line(cross + centre, "faint", 1),
                Line(_CIRCLE + centre, "faint", 1, dashed=True),
                Line(_LETTER @ own.T + centre, "muted", 3, opacity=0.6),
                Line(_CIRCLE @ own.T + centre, "text"),
                Dots(beads, "text", 6),
            ]
            for tip, colour in zip(directions @ own.T + centre, ("candidate", "gap"), strict=True):
                layers += [Line(np.array([centre, tip]), colour, 4), Dots(tip[None], colour, 11)]
            if bead is not None:
                layers.append(Dots(beads[bead : bead + 1], "chosen", 15, hollow=True))
        names = msg("Singular vectors"), msg("Eigenvectors")
        layers.append(Tags(centres + np.array([0, 1.12 * height]), names))
        if isinstance(self.eigen, str):
            for line, side in zip(_OBSTACLES[self.eigen], (1, -1), strict=True):
                layers.append(Tags(centres[1:], [line], "rejected", (0, side)))
        return Chart(
            msg("What the matrix does to the unit circle"),
            layers,
            (-2.15 * reach, 2.15 * reach, -height, 1.25 * height),
            legend=(
                ("candidate", msg("first direction")),
                ("gap", msg("second direction")),
                ("muted", msg("a letter F, carried along")),
            ),
            has_axes=False,
            is_even=True,
            picks=np.vstack(picks),
        )

    def _table(self) -> pl.DataFrame:
        named = {"A": self.matrix, **self.factors}
        rows = [(name, at + 1, *own[at].tolist()) for name, own in named.items() for at in range(2)]
        return pl.DataFrame(rows, ["matrix", "row", "column 1", "column 2"], orient="row")
