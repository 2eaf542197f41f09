"""The lessons on distances that count what differs: Jaccard's on words, Hamming's on categories."""

from itertools import zip_longest

from engine.core.errors import StepglassError
from engine.core.lesson import Chapter, Lesson
from engine.core.messages import Message, counted, msg
from engine.distances.measures import hamming
from engine.distances.word_sets import jaccard, pack_words, words_in
from engine.neighbours.metrics.examples import MOST_CATEGORIES


class JaccardLesson(Lesson[Chapter]):
    """Step n sorts the n-th of `words`."""

    pseudocode = (
        (0, msg("turn each text into a set of words")),
        (0, msg("for each word in either:")),
        (1, msg("if both have it, count it as shared")),
        (1, msg("else it only adds to the total")),
        (0, msg("take the shared part from 1")),
    )

    def __init__(self, first: str, second: str) -> None:
        self.first, self.second = words_in(first), words_in(second)
        self.words = list(dict.fromkeys(self.first + self.second))
        self.shared = [word for word in self.first if word in self.second]
        self.distance = float(jaccard(pack_words([first]), pack_words([second]))[0, 0])

    def __len__(self) -> int:
        return len(self.words) + 2

    def frame(self, step: int) -> Chapter:
        rule, seen = msg("d = 1 − in both / in either"), self.words[:step]
        both, either = sum(word in self.shared for word in seen), len(seen)
        if step == 0:
            caption = msg(
                "Different words, whatever their case: {a} in A, and {b} in B.",
                a=len(self.first),
                b=len(self.second),
            )
            return Chapter(caption, (0,), (rule,))
        if step <= len(self.words):
            word = seen[-1]
            where = msg("only in A") if word in self.first else msg("only in B")
            caption = msg(
                "“{word}” is {where}: {both} shared of {either} so far.",
                word=word[:40],
                where=msg("in both") if word in self.shared else where,
                both=both,
                either=either,
            )
            counts = msg("in both: {n}", n=both), msg("in either: {n}", n=either)
            return Chapter(caption, (1, 2 if word in self.shared else 3), (rule, *counts))
        if not either:
            caption = msg("Neither text has a word. Two empty sets are at distance 0.")
            return Chapter(caption, (4,), (rule, msg("0 / 0 is taken as 1, so d = 0")))
        caption = counted(
            "They share {both} of {n} word, so the distance is {d:.3g}.",
            "They share {both} of {n} words, so the distance is {d:.3g}.",
            either,
            both=both,
            d=self.distance,
        )
        sums = msg("= 1 − {both} / {either} = {d:.3g}", both=both, either=either, d=self.distance)
        return Chapter(caption, (4,), (rule, sums))


class HammingLesson(Lesson[Chapter]):
    """Step n compares the n-th of `columns`. An empty value is a gap."""

    pseudocode = (
        (0, msg("line the two rows up")),
        (0, msg("for each column:")),
        (1, msg("if the values are equal, go on")),
        (1, msg("else count a difference")),
        (0, msg("divide by the number of columns")),
    )

    def __init__(self, first: str, second: str) -> None:
        rows = [[value.strip() for value in text.split(",")] for text in (first, second)]
        self.columns = list(zip_longest(*rows, fillvalue=""))
        if len(self.columns) > MOST_CATEGORIES:
            raise StepglassError(
                msg(
                    "A row has {n} values, and at most {most} can be shown. Take some out.",
                    n=len(self.columns),
                    most=MOST_CATEGORIES,
                )
            )
        known = rows[0] + rows[1]
        codes = [
            [known.index(value) if value else -1 for value in row]
            for row in zip(*self.columns, strict=True)
        ]
        self.distance = float(hamming(codes[:1], codes[1:])[0, 0])
        self.differs = [bool(hamming([[a]], [[b]])[0, 0]) for a, b in zip(*codes, strict=True)]

    def __len__(self) -> int:
        return len(self.columns) + 2

    def frame(self, step: int) -> Chapter:
        rule, count = msg("d = differing columns / all columns"), len(self.columns)
        so_far = sum(self.differs[:step])
        if step == 0:
            caption = counted(
                "The rows have {n} column. Values are only equal or not.",
                "The rows have {n} columns. Values are only equal or not, never near.",
                count,
            )
            return Chapter(caption, (0,), (rule,))
        if step <= count:
            caption = msg(
                "Column {column}: {verdict}. Differences so far: {n}.",
                column=step,
                verdict=self._verdict(step - 1),
                n=so_far,
            )
            tally = msg("so far {n} of {seen}", n=so_far, seen=step)
            return Chapter(caption, (1, 2 + self.differs[step - 1]), (rule, tally))
        caption = counted(
            "The rows differ in {differing} of {n} column, so the distance is {d:.3g}.",
            "The rows differ in {differing} of {n} columns, so the distance is {d:.3g}.",
            count,
            differing=so_far,
            d=self.distance,
        )
        sums = msg("= {n} / {columns} = {d:.3g}", n=so_far, columns=count, d=self.distance)
        return Chapter(caption, (4,), (rule, sums))

    def _verdict(self, column: int) -> Message:
        first, second = (value[:30] for value in self.columns[column])
        if not (first and second):
            return msg("a gap differs from everything")
        if self.differs[column]:
            return msg("“{first}” is not “{second}”", first=first, second=second)
        return msg("both are “{value}”", value=first)
