"""The Why panel's account of one cell, with the rows or columns that a fill rests on."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.widgets.basics import ElidedLabel, column
from app.widgets.line_list import Item, LineList
from app.widgets.paragraphs import paragraph, say
from engine.cleaning.cell_story import CellStory
from engine.cleaning.sheet import Sheet
from engine.core.messages import Message, msg, numeral, tr
from engine.imputation.filling import Donor, Explanation, Term, shown

_MOST_ITEMS = 12


class CellCard(QWidget):
    donor_picked = Signal(int)  # a row of the sheet

    def __init__(self, *controls: QWidget) -> None:
        super().__init__()
        self._controls = controls
        self._donors: tuple[Donor, ...] = ()
        self.title = ElidedLabel(role="heading")
        self.text, self._basis_title = paragraph(), paragraph("muted")
        self.basis = LineList(msg("What the fill rests on"))
        self.basis.picked.connect(self._pick)
        column(self, self.title, self.text, *controls, self._basis_title, self.basis, ...)

    def show_text(self, title: object, *lines: Message, with_controls: bool = False) -> None:
        self.title.show_text(str(title))
        self.title.setVisible(bool(title))
        say(self.text, lines)
        for control in self._controls:
            control.setVisible(with_controls)
        self._show_items("", [])

    def show_story(self, story: CellStory, sheet: Sheet) -> None:
        self.show_text(story.title, *story.lines, with_controls=True)
        if story.basis is not None:
            self._show_basis(story.basis, sheet)

    def _show_basis(self, basis: Explanation, sheet: Sheet) -> None:
        self._donors = basis.donors
        if basis.donors:
            self._show_items(
                tr("The rows that it came from (donors)"),
                [_donor(each, sheet) for each in basis.donors],
            )
        elif basis.intercept is not None:
            terms = [_product(each) for each in basis.terms[:_MOST_ITEMS]]
            rest = basis.intercept + sum(
                each.input * each.weight for each in basis.terms[_MOST_ITEMS:]
            )
            start = tr("the rest") if len(basis.terms) > _MOST_ITEMS else tr("constant")
            self._show_items(
                tr("The sum that predicts it"), [*terms, Item(start, numeral(rest, "+.4g"))]
            )
        else:
            weights = [
                Item(_input(each), numeral(each.weight, ".2g"))
                for each in basis.terms[:_MOST_ITEMS]
            ]
            self._show_items(tr("How much each column counts"), weights)

    def _show_items(self, title: str, items: list[Item]) -> None:
        say(self._basis_title, [title] if items else [])
        self.basis.set_items(items)
        self.basis.setVisible(bool(items))
        self.basis.setFixedHeight(min(len(items), _MOST_ITEMS + 1) * self.basis.item_height + 2)

    def _pick(self, place: int) -> None:
        if place < len(self._donors):
            self.donor_picked.emit(self._donors[place].row)


def _donor(donor: Donor, sheet: Sheet) -> Item:
    value = tr("a gap too") if donor.value is None else shown(donor.value)
    text = tr("Row {row:,}: {value}", row=sheet.file_row(donor.row), value=value)
    far = "" if donor.distance is None else tr("{far:.3g} away", far=donor.distance)
    return Item(text, far, muted=not donor.share)


def _input(term: Term) -> str:
    return term.column if term.label is None else f"{term.column} = {term.label}"


def _product(term: Term) -> Item:
    text = tr(
        "{weight:.3g} × {name} ({value:.4g})",
        weight=term.weight,
        name=_input(term),
        value=term.input,
    )
    return Item(text, numeral(term.input * term.weight + 0.0, "+.4g"))
