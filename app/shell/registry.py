"""The list of workbenches. Reading it loads none of their code."""

from dataclasses import dataclass

from engine.core import suffixes
from engine.core.messages import Message, msg

FOLDER = "/"


@dataclass(frozen=True)
class TabEntry:
    name: str  # of its package, of its card in resources/cards, and in workspace files
    title: Message
    summary: Message
    opens: frozenset[str]  # suffixes, and FOLDER
    engine_module: str  # one that brings in the tab's heavy libraries


TABS = (
    TabEntry(
        "detector",
        msg("Detector"),
        msg(
            "Find faces in photos and videos, and watch a Viola-Jones cascade reject everything "
            "else. Train your own in seconds."
        ),
        suffixes.PICTURES | suffixes.VIDEOS | suffixes.CASCADES | suffixes.VECTORS | {FOLDER},
        "engine.vision.batch",
    ),
    TabEntry(
        "tables",
        msg("Tables"),
        msg(
            "Open a messy spreadsheet, see what is odd and why, fill its gaps, and export it with "
            "every change on record."
        ),
        suffixes.TABLES | {suffixes.RECIPE},
        "engine.cleaning.analyst",
    ),
    TabEntry(
        "tokens",
        msg("Tokens"),
        msg(
            "Watch BPE, WordPiece and Unigram learn a vocabulary from any text, and split a "
            "sentence step by step."
        ),
        suffixes.TEXTS | suffixes.TOKENIZERS | {FOLDER},
        "engine.tokens.tutor",
    ),
    TabEntry(
        "trees",
        msg("Trees"),
        msg(
            "Grow a decision tree on a table or on painted points, and prune it while the error "
            "curves move."
        ),
        suffixes.TABLES,
        "engine.trees.tutor",
    ),
    TabEntry(
        "neighbours",
        msg("Neighbours"),
        msg(
            "Predict from the nearest rows, validate honestly, and watch fast searches skip "
            "almost everything."
        ),
        suffixes.TABLES | suffixes.ARRAYS,
        "engine.neighbours.lessons.vote",
    ),
    TabEntry(
        "labs",
        msg("Labs"),
        msg("Nine more ideas to step through, from beam search and the SVD to forecasting."),
        suffixes.TABLES | suffixes.PICTURES | suffixes.TEXTS,
        "engine.labs.catalogue",
    ),
)
