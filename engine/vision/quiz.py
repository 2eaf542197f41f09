"""Does this window survive the next stage? How far does the next window get?"""

from random import Random

import numpy as np

from engine.core.messages import Message, counted, msg
from engine.core.quiz import Option, Question, Quiz
from engine.vision.detection import Detection
from engine.vision.evaluator import FLAT, FLAT_DEVIATION, SKIPPED, TESTED
from engine.vision.report import WindowReport, comparison, report_window
from engine.vision.stage_trace import Phase, StageFrame

_DRAWN_FROM = 10_000
_EARLY_SHARE = 0.15  # of the stages; most windows fall there


class StageQuiz(Quiz):
    """About one window, for as long as it is alive."""

    invitation = msg(
        "Before each stage, you say whether the selected window survives it. Click the picture "
        "for another window."
    )

    def __init__(self, detection: Detection, report: WindowReport) -> None:
        self._trace, self.report = detection.trace, report

    def __len__(self) -> int:
        return len(self._trace)

    def stages_told(self, frame: StageFrame) -> int | None:
        """How many stages' verdicts have been seen. None once the window's fate is out."""
        is_out = frame.stage >= self.report.stages_run and frame.phase is not Phase.ALL
        return None if is_out else frame.stage

    def question(self, step: int) -> Question | None:
        frame, report = self._trace.frame(step), self.report
        if frame.phase is not Phase.STAGE or frame.stage > report.stages_run:
            return None
        stage = frame.stage - 1
        nodes, passes = report.cascade.stage_nodes(stage), report.fate >= frame.least_fate
        threshold = report.thresholds[stage]

        def option(text: Message, survives: bool, rule: Message) -> Option:
            count = frame.alive if survives else frame.entering - frame.alive
            share = msg(
                "{count:,} of {all:,} windows, {share:.0%}",
                count=count,
                all=frame.entering,
                share=count / frame.entering,
            )
            return Option(text, survives == passes, rule, share)

        prompt = counted(
            "Stage {stage} adds up the vote of {n} feature. Does the selected window survive it?",
            "Stage {stage} adds up the votes of {n} features. Does the selected window survive it?",
            nodes.stop - nodes.start,
            stage=frame.stage,
        )
        options = (
            option(msg("It survives"), True, msg("sum ≥ {threshold:.2f}", threshold=threshold)),
            option(msg("It is rejected"), False, msg("sum < {threshold:.2f}", threshold=threshold)),
        )
        return Question(prompt, options, _stage_why(report, stage))


class SlideQuiz(Quiz):
    """The window has to be seen, so the question comes at its own step."""

    invitation = msg("At each window, you say how far it gets through the cascade.")
    lead = 0

    def __init__(self, detection: Detection) -> None:
        self._detection, self._scan = detection, detection.scan
        stages = self._scan.stage_count
        early = max(round(stages * _EARLY_SHARE), 1)
        # Each answer's text, and the fates that it stands for.
        answers = [
            (
                msg("Too flat to test"),
                range(FLAT, TESTED if self._scan.cascade.kind == "haar" else 0),
            ),
            (msg("Rejected early"), range(TESTED, TESTED + early)),
            (msg("Rejected late"), range(TESTED + early, TESTED + stages)),
            (msg("Passes every stage"), range(TESTED + stages, TESTED + stages + 1)),
        ]
        self._answers = [(text, fates) for text, fates in answers if fates]

    def __len__(self) -> int:
        return max(len(self._scan.fates), 1)

    def question(self, step: int) -> Question | None:
        """None for a skipped window, whose fate its neighbour has settled."""
        if not self._scan.levels or self._scan.fates[step] == SKIPPED:
            return None
        report, tried = report_window(self._detection, step), self._scan.survivors[FLAT]
        options = tuple(
            Option(
                text,
                report.fate in fates,
                self._meaning(fates),
                msg("{percent:.3g}% of windows", percent=100 * self._count(fates) / tried),
            )
            for text, fates in self._answers
        )
        if report.fate == FLAT:
            why = msg(
                "Its brightness hardly varies, σ = {deviation:.1f} ≤ {limit}, so no stage runs.",
                deviation=report.deviation,
                limit=FLAT_DEVIATION,
            )
        else:
            why = _stage_why(report, report.stages_run - 1)
        return Question(msg("How far does the window in the dashed box get?"), options, why)

    def caption(self, step: int, is_open: bool) -> Message | None:
        if not is_open:
            return None
        x, y, width, _ = self._scan.boxes(np.array([step]))[0]
        return msg("The {size}-pixel window at ({x}, {y}) is next.", size=width, x=x, y=y)

    def next_asked(self, step: int) -> int | None:
        """Neighbours are much alike, so this draws an answer, and then a window that has it."""
        if not self._scan.levels:
            return None
        possible = [fates for _, fates in self._answers if self._count(fates)]
        if not possible:
            return None
        draw, all_fates = Random(step), self._scan.fates
        fates = draw.choice(possible)
        windows = np.flatnonzero((all_fates >= fates.start) & (all_fates < fates.stop))
        # The last are the largest, and can be made out in the picture.
        windows = windows[max(len(windows) // 2, len(windows) - _DRAWN_FROM) :]
        place = draw.randrange(len(windows))
        return int(windows[place - 1 if windows[place] == step else place])

    def _count(self, fates: range) -> int:
        at_least = np.append(self._scan.survivors, 0)
        return int(at_least[fates.start] - at_least[fates.stop])

    def _meaning(self, fates: range) -> Message:
        first, last = fates[0] - TESTED + 1, fates[-1] - TESTED + 1
        if fates.start == FLAT:
            return msg("σ ≤ {limit}", limit=FLAT_DEVIATION)
        if first > self._scan.stage_count:
            return msg("it is a hit")
        if first == last:
            return msg("by stage {stage}", stage=first)
        return msg("by stages {first} to {last}", first=first, last=last)


def _stage_why(report: WindowReport, stage: int) -> Message:
    numbers = comparison(report, stage)
    if report.fate - TESTED > stage:
        return msg(
            "At stage {stage} its votes reach the threshold, {numbers}, so it passes.",
            stage=stage + 1,
            numbers=numbers,
        )
    return msg(
        "At stage {stage} its votes fall short of the threshold, {numbers}, and no later stage "
        "sees it.",
        stage=stage + 1,
        numbers=numbers,
    )
