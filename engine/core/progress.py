"""A running job's link to whoever waits for it: progress goes out, Cancel comes in."""

import math
import time

from engine.core.errors import Cancelled
from engine.core.messages import Message, msg

_SECONDS_TO_JUDGE_PACE = 0.5


class Progress:
    """The job writes it and the front end polls it, so neither calls into the other's thread."""

    def __init__(self, parent: "Progress | None" = None) -> None:
        self.activity = msg("Working")
        self.fraction: float | None = None
        self.so_far: object = None  # a result in the making, for a front end that shows one
        self._parent = parent
        self._cancelled = False
        self._began = time.monotonic()

    def begin(self, activity: Message) -> None:
        self.check()
        self.activity, self.fraction, self._began = activity, None, time.monotonic()

    def advance(self, done: float, total: float) -> None:
        self.check()
        self.fraction = done / total

    def silent(self) -> "Progress":
        """For one item of a batch: cancelled with the batch, but leaves its bar alone."""
        return Progress(self)

    def summary(self) -> Message:
        """What is going on, with the time left once that can be judged."""
        activity, fraction = self.activity, self.fraction
        elapsed = time.monotonic() - self._began
        if not fraction or elapsed < _SECONDS_TO_JUDGE_PACE:
            return msg("{activity}…", activity=activity)
        seconds = math.ceil(elapsed * (1 - fraction) / fraction)
        left = msg("{n} s", n=seconds) if seconds < 90 else msg("{n} min", n=round(seconds / 60))
        return msg(
            "{activity}: {done:.0%}, {left} left", activity=activity, done=fraction, left=left
        )

    def cancel(self) -> None:
        self._cancelled = True

    def check(self) -> None:
        if self._cancelled:
            raise Cancelled
        if self._parent is not None:
            self._parent.check()
