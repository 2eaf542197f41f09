"""From a tokenizer's pieces to chips."""

from app.widgets.chip_flow import Chips
from engine.core.messages import msg
from engine.tokens.shapes import Pieces

KEY = (
    ("faint", msg("one character")),
    ("accent", msg("new")),
    ("rejected", msg("unknown")),
    ("", msg("▪ ends a word, ## goes on with one")),
)


def style_of(shown: str) -> str:
    """Single characters and bytes stay grey, so that colour spreads as the vocabulary grows."""
    is_byte = len(shown) == 4 and shown[0] + shown[3] == "‹›"
    return "plain" if is_byte or len(shown.removeprefix("##")) <= 1 else "own"


def _tip(pieces: Pieces, place: int) -> object:
    shown, token = pieces.shown[place], int(pieces.ids[place])
    if pieces.unknown[place]:
        return msg("{token}: not in the vocabulary", token=shown)
    return msg("{token}: id {id:,}", token=shown, id=token) if token >= 0 else shown


def chips_of(pieces: Pieces, lit: int | None = None) -> Chips:
    kinds = zip(pieces.shown, pieces.ids.tolist(), pieces.unknown.tolist(), strict=True)
    styles = [
        "unknown"
        if unknown
        else "lit"
        if token == lit
        else "plain"
        if token < 0
        else style_of(shown)
        for shown, token, unknown in kinds
    ]
    return Chips(pieces.shown, styles, pieces.words.tolist(), lambda place: _tip(pieces, place))
