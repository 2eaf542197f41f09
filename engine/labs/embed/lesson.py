"""The steps of the Embed lab: one user's vector by each method, then all users, then recall."""

from collections.abc import Sequence

import numpy as np

from engine.core.layers import Dots, Layer
from engine.core.messages import Message, msg
from engine.labs.controls import Choice, Control
from engine.labs.embed import words
from engine.labs.embed.charts import NAMES, Map, recall_chart, vector_sheet
from engine.labs.embed.settings import METHODS
from engine.labs.embed.study import POPULAR, Study
from engine.labs.embed.vectors import Places
from engine.labs.lab import Given, LabLesson, table_output
from engine.labs.panels import Chart, Ranking, Row, View
from engine.labs.spelling import figure

_OPENING, _ROWS_SHOWN = 3, 30
_EARLIER, _LATER = ("candidate", msg("chosen earlier")), ("accepted", msg("chosen later"))


class EmbedLesson(LabLesson):
    """A `picked` is item + (items + users) × user from a list, and from the map an item, or
    a user counted on from the items."""

    pseudocode = (
        (0, msg("start from the item vectors")),
        (0, msg("for each user:")),
        (1, msg("hide the latest fifth")),
        (1, msg("draw unchosen items, labelled 0")),
        (1, msg("fit a ridge regression (ALS)")),
        (1, msg("or pool the chosen items")),
        (1, msg("recommend by u · v")),
        (0, msg("count the hidden items found")),
    )

    def __init__(self, study: Study, given: Given, controls: Sequence[Control]) -> None:
        self.study, self.map, log = study, Map(study), study.log
        usual = log.user_names[int(np.bincount(log.users).argmax())]
        followed = given.choice("followed", log.user_names, usual)
        self.user = log.user_names.index(followed)
        self.controls = [Choice("followed", msg("Follow"), log.user_names, followed), *controls]
        self.methods = [name for name in METHODS if name in study.outcomes]
        if POPULAR in study.outcomes:
            self.outputs = (
                table_output(msg("Recommendations…"), "offers.csv", study.recommendation_table),
                table_output(msg("User vectors…"), "user-vectors.csv", study.user_table),
                table_output(msg("Item vectors…"), "item-vectors.csv", study.item_table),
                table_output(msg("Recall by seed…"), "recall.csv", study.recall_table),
            )

    def __len__(self) -> int:
        return _OPENING + len(self.methods) + (POPULAR in self.study.outcomes)

    def step_of(self, method: str) -> int:
        return _OPENING + self.methods.index(method)

    def view(self, step: int, picked: int | None) -> View:
        users, items = self.study.log.shape
        user, item = self.user, None
        if picked is not None and 0 <= picked < (items + users) * (users + 1):
            owner, place = divmod(picked, items + users)
            user, item = (place - items, None) if place >= items else (user, place)
            user = owner - 1 if owner else user
        if step < _OPENING:
            return self._opening(step, item)
        if step < _OPENING + len(self.methods):
            return self._method(self.methods[step - _OPENING], item)
        return self._verdict(user, item)

    def _history(self, user: int) -> tuple[Places, Places]:
        log = self.study.log
        own = log.users == user
        return log.items[own & ~log.later], log.items[own & log.later]

    def _item_map(
        self,
        title: Message,
        marks: list[Layer],
        legend: list[tuple[str, Message]],
        item: int | None,
    ) -> Chart:
        ring = [] if item is None else [self.map.rings(np.array([item]), "chosen")]
        return self.map.chart(title, [*marks, *ring], legend, self.map.items)

    def _opening(self, step: int, item: int | None) -> View:
        study, (earlier, later) = self.study, self._history(self.user)
        name, (who, what) = study.log.user_names[self.user][:24], study.negatives
        drawn = what[who == self.user]
        marks: list[Layer] = [self.map.dots(earlier, "candidate")] if step else []
        if step == 0:
            legend, shown = [], np.arange(min(len(study.titles), _ROWS_SHOWN))
            sheet = vector_sheet(study, msg("Item vectors"), shown)
        elif step == 1:
            marks.append(self.map.dots(later, "accepted", 11, "s"))
            legend = [_EARLIER, _LATER]
            sheet = vector_sheet(study, msg("The earlier items"), earlier[:_ROWS_SHOWN])
        else:
            marks.insert(0, self.map.dots(drawn, "rejected", 9, "x"))
            legend, some = (
                [_EARLIER, ("rejected", msg("negative items"))],
                (earlier[:2], drawn[:20]),
            )
            labels = [1] * len(some[0]) + [0] * len(some[1])
            sheet = vector_sheet(study, msg("Rows of the regression"), np.append(*some), labels)
        title = msg("The items of {user}", user=name) if step else msg("A map of the items")
        caption, formula = words.opening(study, step, name, len(earlier), len(later), len(drawn))
        notes = words.notes(study, None, self.user, item)
        main = self._item_map(title, marks, legend, item)
        return View(caption, ((0,), (1, 2), (3,))[step], (formula,), main, [sheet], notes)

    def _marks(self, method: str, user: int) -> list[Layer]:
        outcome, (earlier, later) = self.study.outcomes[method], self._history(user)
        return [
            self.map.dots(earlier, "candidate"),
            self.map.dots(later, "accepted", 10, "s"),
            self.map.rings(outcome.recommended[user][outcome.recommended[user] >= 0]),
            *self.map.pointer(outcome.users[user]),
        ]

    def _offers(self, method: str, user: int, item: int | None) -> Ranking:
        study, later = self.study, self._history(user)[1]
        outcome, name = study.outcomes[method], study.log.user_names[user]
        items = outcome.recommended[user][outcome.recommended[user] >= 0].tolist()
        rows = [
            Row(
                msg("{rank}. {title}", rank=rank, title=study.titles[each]),
                figure(study.vectors[each] @ outcome.users[user], ".2f"),
                "accepted" if each in later else "faint",
            )
            for rank, each in enumerate(items, 1)
        ]
        found = int(np.isin(later, items).sum())
        title = msg("For {user}: {found} of {n} found", user=name, found=found, n=len(later))
        picks = [each + sum(study.log.shape) * (user + 1) for each in items]
        return Ranking(title, rows, items.index(item) if item in items else None, picks)

    def _method(self, method: str, item: int | None) -> View:
        study, user = self.study, self.user
        title = msg("{user} by {method}", user=study.log.user_names[user], method=NAMES[method])
        legend = [_EARLIER, _LATER, ("text", msg("offered")), ("chosen", msg("this user"))]
        main = self._item_map(title, self._marks(method, user), legend, item)
        so_far = self.methods[: self.methods.index(method) + 1]
        below = self._offers(method, user, item), recall_chart(study, so_far, method)
        caption, formula = words.of_method(study, method, user)
        lines = (4 if method == "als" else 5, 6)
        return View(caption, lines, formula, main, below, words.notes(study, method, user, item))

    def _verdict(self, user: int, item: int | None) -> View:
        study, method = self.study, self.study.settings.method
        places = self.map.place(study.outcomes[method].users)
        marks = [Dots(places, "chosen", 7 if len(places) < 500 else 4, 0.5, "d")]
        ring = [] if item is None else [self.map.rings(np.array([item]), "chosen")]
        main = self.map.chart(
            msg("All users by {method}, among the items", method=NAMES[method]),
            [*marks, *self._marks(method, user), *ring],
            [("chosen", msg("users")), _EARLIER, _LATER, ("text", msg("offered"))],
            np.vstack([np.full_like(self.map.items, np.nan), places]),
        )
        below = self._offers(method, user, item), recall_chart(study, list(NAMES), method)
        caption, formula = words.verdict(study, user)
        notes = words.notes(study, method, user, item)
        if item is None:
            notes[0] = msg("Click a user on the map, or an item in the list.")
        return View(caption, (6, 7), formula, main, below, notes)
