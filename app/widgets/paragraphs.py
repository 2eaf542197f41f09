"""Labels for sentences that come and go."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLabel

from app.widgets.basics import label


def paragraph(role: str = "") -> QLabel:
    """It may hold a user's long words, which must not widen its panel."""
    result = label(role=role, wrap=True)
    result.setMinimumWidth(1)
    result.hide()
    return result


def say(target: QLabel, lines: Sequence[object]) -> None:
    target.setText("\n".join(map(str, lines)))
    target.setVisible(bool(lines))


def note(target: QLabel, notes: Sequence[object]) -> None:
    say(target, [f"• {each}" for each in notes] if len(notes) > 1 else notes)
