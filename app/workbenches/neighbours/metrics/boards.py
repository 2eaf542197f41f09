"""What the two boards show at a step of each lesson on texts."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.widgets.legend import Entry
from app.workbenches.neighbours.metrics.board import Tile
from engine.core.messages import Message, msg, tr
from engine.neighbours.metrics.edits import EditFrame, EditLesson, Move
from engine.neighbours.metrics.overlaps import HammingLesson, JaccardLesson

TextLesson = EditLesson | JaccardLesson | HammingLesson

_SAME, _DIFFERENT = "accepted", "rejected"
_WORDS_A_COLUMN, _WORDS_A_ROW = 8, 10


@dataclass(frozen=True)
class Panel:
    title: Message
    tiles: Sequence[Tile]
    key: Sequence[Entry] = ()


def panels_for(lesson: TextLesson, step: int) -> tuple[Panel, Panel]:
    if isinstance(lesson, EditLesson):
        frame = lesson.frame(step)
        return _edit_table(lesson, frame), _alignment(lesson, frame)
    if isinstance(lesson, JaccardLesson):
        return _sorted_words(lesson, step), _word_sets(lesson, step)
    return _columns(lesson, step), _tally(lesson, step)


def _visible(letter: str) -> str:
    return "␣" if letter.isspace() else letter or "–"


def _colour_of(move: Move) -> str:
    return _DIFFERENT if move.cost else _SAME


def _edit_table(lesson: EditLesson, frame: EditFrame) -> Panel:
    colours = {move.target: _colour_of(move) for move in frame.traced}
    colours |= {move.source: "faint" for move in frame.moves}
    colours |= {move.source: "candidate" for move in frame.moves[:1]}
    here = next((move.target for move in frame.moves or frame.traced[-1:]), (0, 0))
    if len(frame.traced) == len(lesson.path) and frame.lines == (len(lesson.pseudocode) - 1,):
        here = len(lesson.first), len(lesson.second)
    tiles = [
        *(Tile(i + 1, 0, _visible(c), "", i == here[0]) for i, c in enumerate(lesson.first, 1)),
        *(Tile(0, j + 1, _visible(c), "", j == here[1]) for j, c in enumerate(lesson.second, 1)),
    ]
    for i, numbers in enumerate(lesson.table.tolist()):
        for j, number in enumerate(numbers):
            step, colour = lesson.step_of((i, j)), colours.get((i, j), "inset")
            lit, hidden = (i, j) == here != (0, 0), step > frame.filled
            tiles.append(Tile(i + 1, j + 1, str(number), colour, lit, hidden, step))
    key = [("candidate", msg("the best way in")), ("faint", msg("the other ways"))]
    if frame.traced:
        key = [(_SAME, msg("letter kept")), (_DIFFERENT, msg("an edit"))]
    return Panel(msg("Edits from each start of A (down) to each start of B (across)"), tiles, key)


def _alignment(lesson: EditLesson, frame: EditFrame) -> Panel:
    tiles = [Tile(0, 0, tr("A"), ""), Tile(1, 0, tr("B"), "")]
    for column, move in enumerate(reversed(lesson.path), 1):
        hidden, step = move not in frame.traced, lesson.step_of_move(move)
        tiles += [
            Tile(row, column, _visible(letter), _colour_of(move), hidden=hidden, step=step)
            for row, letter in enumerate((move.old, move.new))
        ]
    return Panel(msg("The edits, traced back from the end"), tiles)


def _word_colour(lesson: JaccardLesson, word: str) -> str:
    return _SAME if word in lesson.shared else _DIFFERENT


def _sorted_words(lesson: JaccardLesson, step: int) -> Panel:
    groups = {
        tr("Only in A"): [word for word in lesson.first if word not in lesson.shared],
        tr("In both"): lesson.shared,
        tr("Only in B"): [word for word in lesson.second if word not in lesson.shared],
    }
    tiles, left = [], 0
    for title, words in groups.items():
        span = max(-(-len(words) // _WORDS_A_COLUMN), 1)
        tiles.append(Tile(0, left, title, "", span=span))
        for place, word in enumerate(words):
            (row, column), own = divmod(place, span), lesson.words.index(word) + 1
            colour = _word_colour(lesson, word)
            tiles.append(Tile(row + 1, left + column, word, colour, own == step, own > step, own))
        left += span
    key = [(_SAME, msg("shared")), (_DIFFERENT, msg("not shared"))]
    return Panel(msg("Every word, once"), tiles, key)


def _word_sets(lesson: JaccardLesson, step: int) -> Panel:
    tiles, top = [], 0
    for name, words in ((tr("A"), lesson.first), (tr("B"), lesson.second)):
        tiles.append(Tile(top, 0, name, ""))
        for place, word in enumerate(words):
            (row, column), own = divmod(place, _WORDS_A_ROW), lesson.words.index(word) + 1
            colour = _word_colour(lesson, word) if own <= step else "inset"
            tiles.append(Tile(top + row, column + 1, word, colour, own == step, step=own))
        top = tiles[-1].row + 1
    return Panel(msg("The two sets"), tiles)


def _columns(lesson: HammingLesson, step: int) -> Panel:
    tiles = [Tile(0, 1, tr("A"), ""), Tile(0, 3, tr("B"), "")]
    for own, (values, differs) in enumerate(zip(lesson.columns, lesson.differs, strict=True), 1):
        colour = "inset" if own > step else _DIFFERENT if differs else _SAME
        tiles += [
            Tile(own, 0, str(own), "", own == step),
            Tile(own, 2, "≠" if differs else "=", "", hidden=own > step),
            *(
                Tile(own, column, value or tr("(gap)"), colour, own == step, step=own)
                for column, value in zip((1, 3), values, strict=True)
            ),
        ]
    return Panel(
        msg("Value against value"), tiles, [(_SAME, msg("equal")), (_DIFFERENT, msg("differ"))]
    )


def _tally(lesson: HammingLesson, step: int) -> Panel:
    tiles = [
        Tile(0, own, f"{differs:d}", _DIFFERENT if differs else _SAME, own == step, own > step, own)
        for own, differs in enumerate(lesson.differs, 1)
    ]
    total = tr("= {n} of {columns}", n=sum(lesson.differs), columns=len(tiles))
    tiles.append(Tile(0, len(tiles) + 1, total, "", hidden=step <= len(tiles)))
    return Panel(msg("Differences"), [Tile(0, 0, "Σ", ""), *tiles])
