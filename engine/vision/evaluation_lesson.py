"""An evaluation, one box at a time, from the surest down."""

from engine.core.lesson import Chapter, Lesson
from engine.core.messages import msg
from engine.vision.evaluation import Evaluation

PSEUDOCODE = (
    (0, msg("search each photo")),
    (0, msg("for each box, the surest first:")),
    (1, msg("measure its overlap with each object")),
    (1, msg("enough, and the first there: found")),
    (1, msg("otherwise: a false box")),
    (0, msg("objects without a box are missed")),
)


class EvaluationLesson(Lesson[Chapter]):
    """Step k has taken k boxes. The last step adds the misses."""

    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation

    def __len__(self) -> int:
        return len(self.evaluation.boxes) + 2

    def frame(self, step: int) -> Chapter:
        result = self.evaluation
        if step == 0:
            caption = msg(
                "Photos: {photos:,}. Objects marked in them: {objects:,}. Boxes to judge: {n:,}.",
                photos=len(result.photos) - len(result.problems),
                objects=result.objects,
                n=len(result.boxes),
            )
            hint = msg("Drag on a photo to mark an object. Every one must be marked.")
            return Chapter(caption, (0,), (*result.problems[:1], hint))
        if step > len(result.boxes):
            return self._closing()
        case, needed = result.boxes[step - 1], result.parameters.overlap
        verdict = msg("finds an object") if case.target else msg("is false")
        caption = msg(
            "Box {n:,}, with a score of {score:.1f}, {verdict}. So far: {summary}.",
            n=step,
            score=case.score,
            verdict=verdict,
            summary=result.summary(step),
        )
        formula = [
            msg("overlap = shared area / joint area"),
            msg(
                "= {overlap:.2f} {sign} {needed:.2f}",
                overlap=case.overlap,
                sign="≥" if case.overlap >= needed else "<",
                needed=needed,
            ),
        ]
        if not case.target and case.overlap >= needed:
            formula.append(msg("but a surer box found that object"))
        return Chapter(caption, (2, 3 if case.target else 4), tuple(formula))

    def _closing(self) -> Chapter:
        result = self.evaluation
        found, boxes = int(result.curve[-1, 1]), len(result.boxes)
        formula = []
        for name, total in ((msg("recall"), result.objects), (msg("precision"), boxes)):
            if total:
                share = msg(
                    "{n:,} / {total:,} = {share:.1%}", n=found, total=total, share=found / total
                )
                formula.append(msg("{name} = {share}", name=name, share=share))
        caption = msg(
            "In all: {summary}; {n:,} missed.", summary=result.summary(), n=len(result.misses)
        )
        return Chapter(caption, (5,), (*formula, *result.problems[:1]))
