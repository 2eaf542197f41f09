"""The history: its list in the left panel, and the card that edits one of its steps."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from app.shell import dialogs, theme
from app.widgets.basics import (
    Chooser,
    button,
    column,
    icon_button,
    label,
    row,
    switch,
)
from app.widgets.fields import TextBox
from app.widgets.icons import icon
from app.widgets.line_list import Item, LineList
from app.widgets.method_form import AnyForm, form_for
from app.widgets.paragraphs import note, paragraph, say
from app.workbenches.tables.exports import ask_to_save_recipe
from engine.cleaning.actions import (
    TREATMENTS,
    Action,
    FillGaps,
    HandEdit,
    PunchGaps,
    Treating,
    TreatOutliers,
)
from engine.cleaning.sheet import Outcome, Sheet
from engine.core.messages import Message, msg, tr
from engine.core.suffixes import RECIPE
from engine.tables.edited import Change
from engine.tables.typed import as_meant

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench


class HistoryPanel(QWidget):
    def __init__(self, bench: "TablesBench") -> None:
        super().__init__()
        self._bench = bench
        self.steps = LineList(msg("History"), lines=2, wraps=True)
        self.steps.when_empty = msg(
            "Each change is listed here. You can edit it later, and replay it on another file."
        )
        self.steps.setMinimumHeight(2 * self.steps.item_height)
        self.save_button = icon_button(
            icon("content-save-outline"),
            msg("Save the history as a recipe"),
            partial(ask_to_save_recipe, bench),
        )
        self.replay_button = icon_button(
            icon("script-text-play-outline"), msg("Replay a recipe on this table"), self._ask_recipe
        )
        header = row(
            None,
            label(tr("History"), "heading"),
            ...,
            self.replay_button,
            self.save_button,
            spacing=0,
        )
        column(self, header, self.steps, spacing=theme.TIGHT).setStretch(1, 1)

    def show_sheet(self, sheet: Sheet) -> None:
        has_grown = len(sheet.outcomes) > self.steps.count
        self.steps.set_lazy_items(len(sheet.outcomes), lambda place: _item(sheet.outcomes[place]))
        if has_grown:
            self.steps.scrollToBottom()
        self.save_button.setEnabled(bool(sheet.outcomes))

    def _ask_recipe(self) -> None:
        kinds = {tr("Stepglass recipes"): [RECIPE]}
        self._bench.open_paths(dialogs.ask_files(self, msg("Replay a recipe"), kinds)[:1])


def _item(outcome: Outcome) -> Item:
    below: object = outcome.summary
    colour = "candidate" if outcome.change is Change.FILLED else "accepted"
    if outcome.skipped:
        colour, below = "rejected", tr("{summary}; click for why", summary=outcome.summary)
    enabled = outcome.action.enabled
    return Item(
        outcome.title, colour=colour if enabled else "faint", below=below, muted=not enabled
    )


class StepCard(QWidget):
    """A change here replays all the steps after it."""

    def __init__(self, bench: "TablesBench") -> None:
        super().__init__()
        self._bench, self._place = bench, 0
        self._columns: list[str] = []  # that the step writes to, if it names any
        self._forms: dict[type, AnyForm] = {}
        self.title, self.notes = paragraph("heading"), paragraph("muted")
        self.enabled = switch(
            msg("On"),
            msg("Switch the step off to see the table without it."),
            lambda on: self._change(msg("Switch step"), enabled=on),
        )
        self.earlier = icon_button(
            icon("arrow-up"), msg("Move the step earlier"), partial(self._move, -1)
        )
        self.later = icon_button(
            icon("arrow-down"), msg("Move the step later"), partial(self._move, 1)
        )
        self.remove = button(msg("Remove"), self._remove, icon("delete-outline"), "small")
        self.treatment = Chooser(msg("What to do"))
        for name, title in TREATMENTS.items():
            self.treatment.addItem(str(title), name)
        self.treatment.activated.connect(
            lambda: self._change(msg("Edit step"), treatment=self.treatment.currentData())
        )
        self.value = TextBox(msg("New value"), msg("New value"))
        self.value.editingFinished.connect(self._change_text)
        self._form_room = column(None)
        column(
            self,
            self.title,
            row(
                None, self.enabled, ..., self.earlier, self.later, self.remove, spacing=theme.TIGHT
            ),
            row(None, self.treatment, self.value),
            self._form_room,
            self.notes,
            ...,
        )

    def show_step(self, place: int, outcome: Outcome) -> None:
        actions, self._place = self._bench.document.actions, place
        action = actions[place]
        picks = action.picks if isinstance(action, HandEdit) else ()
        self._columns = [name for pick in picks for name in pick.columns]
        say(self.title, [tr("Step {number}. {title}", number=place + 1, title=action.title)])
        note(
            self.notes,
            [
                *(tr("Skipped: {why}", why=each) for each in outcome.skipped),
                *outcome.notes,
                *outcome.method_notes,
            ],
        )
        self.enabled.setChecked(action.enabled)
        self.earlier.setEnabled(place > 0)
        self.later.setEnabled(place < len(actions) - 1)
        self.treatment.setVisible(isinstance(action, Treating))
        self.value.setVisible(isinstance(action, Treating) and action.treatment == "edit")
        if isinstance(action, Treating):
            self.treatment.setCurrentIndex(self.treatment.findData(action.treatment))
            self.value.show_text(action.text)
        self._show_form(action)

    def _show_form(self, action: Action) -> None:
        if isinstance(action, TreatOutliers | FillGaps | PunchGaps):
            if type(action) not in self._forms:
                form = self._forms[type(action)] = form_for(action.rule, type(action.rule)())
                form.edited.connect(
                    lambda rule, what, gesture: self._change(what, gesture, rule=rule)
                )
                form.refused.connect(self._bench.show_error)
                self._form_room.addWidget(form)
            self._forms[type(action)].show_values(action.rule)
        for kind, form in self._forms.items():
            form.setVisible(kind is type(action))

    def _change_text(self) -> None:
        if self.value.isModified() and (study := self._bench.study):
            self.value.setModified(False)
            text = as_meant(study.sheet.table, self._columns, self.value.text())
            self._change(msg("Edit step"), text=text)

    def _change(self, what: Message, gesture: object = None, **changes: object) -> None:
        actions = list(self._bench.document.actions)
        if self._place < len(actions) and changes.keys() <= dict(actions[self._place]).keys():
            actions[self._place] = actions[self._place].changed(**changes)
            self._bench.set_history(actions, what, gesture=gesture)

    def _move(self, way: int) -> None:
        actions, to = list(self._bench.document.actions), self._place + way
        if min(to, self._place) >= 0 and max(to, self._place) < len(actions):
            actions.insert(to, actions.pop(self._place))
            self._bench.selection = self._bench.selection.changed(action=to)
            self._place = to
            self._bench.set_history(actions, msg("Move step"))

    def _remove(self) -> None:
        actions = self._bench.document.actions
        self._bench.select(action=None)
        self._bench.set_history(
            (*actions[: self._place], *actions[self._place + 1 :]), msg("Remove step")
        )
