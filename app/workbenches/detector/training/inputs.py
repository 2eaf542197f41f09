"""The Train page's Input panel: where the positives and the negatives come from."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from app.shell import dialogs, theme
from app.shell.jobs import Job
from app.widgets.basics import Chooser, ElidedLabel, button, column, plain_tip
from app.workbenches.detector.document import TrainingSet
from app.workbenches.detector.training.examples import built_in_backgrounds, training_set
from engine.core.messages import Message, counted, msg, tr
from engine.core.progress import Progress
from engine.core.suffixes import PICTURES, VECTORS
from engine.vision.annotations import Marked
from engine.vision.training.inputs import marked_at

if TYPE_CHECKING:
    from app.workbenches.detector.bench import DetectorBench

Use = Literal["crops", "photos", "backgrounds"]
Entry = tuple[Message, Callable[[], object]] | None  # None is a separator

LISTS = frozenset({".txt", ".dat", ".lst", ".info", ".idx"})


def marked_in(paths: Sequence[Path], to_draw_on: bool, progress: Progress) -> list[Marked]:
    progress.begin(msg("Opening"))
    found = [each for path in paths for each in marked_at(path)]
    return [e.changed(boxes=()) if to_draw_on and e.boxes is None else e for e in found]


def with_new(old: Sequence[Marked], new: Sequence[Marked]) -> tuple[Marked, ...]:
    """A file that is added again keeps its place, and the boxes that were drawn on it."""
    by_source = {each.source: each for each in old}
    for each in new:
        drawn = by_source[each.source].boxes if each.source in by_source else None
        boxes = tuple(dict.fromkeys((*drawn, *(each.boxes or ())))) if drawn else each.boxes
        by_source[each.source] = each.changed(boxes=boxes) if drawn else each
    return tuple(by_source.values())


def menu_button(text: Message, tip: Message, entries: Sequence[Entry]) -> QPushButton:
    result = button(text, role="menu")
    result.setToolTip(plain_tip(tip))
    result.setMenu(menu := QMenu(result))
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        else:
            menu.addAction(str(entry[0]), entry[1])
    return result


def boxes_in_words(photos: Sequence[Marked]) -> Message:
    return counted(
        "{boxes} on {n:,} photo",
        "{boxes} on {n:,} photos",
        len(photos),
        boxes=counted("{n:,} box", "{n:,} boxes", sum(len(each.boxes or ()) for each in photos)),
    )


class TrainInputs(QWidget):
    def __init__(self, bench: "DetectorBench") -> None:
        super().__init__()
        self._bench = bench
        self.sets = Chooser(msg("Samples"))
        self.sets.addItems([tr("Sample: a sticker"), tr("My own object")])
        self.sets.activated.connect(
            lambda index: bench.edit(msg("Choose samples"), uses_example=index == 0)
        )
        self.positives_button = menu_button(
            msg("Add the object"),
            msg("Examples of what to find (positives)."),
            [
                (msg("Draw boxes on photos…"), partial(self._ask_files, "photos")),
                (msg("Draw boxes on a folder of photos…"), partial(self._ask_folder, "photos")),
                (msg("One picture of it, or several crops…"), partial(self._ask_files, "crops")),
                (msg("A folder of crops…"), partial(self._ask_folder, "crops")),
                (msg("OpenCV’s annotation list or .vec file…"), partial(self._ask_files, "crops")),
                None,
                (msg("Remove them all"), partial(self._change, positives=())),
            ],
        )
        self.negatives_button = menu_button(
            msg("Add backgrounds"),
            msg("Photos that do not show the object (negatives)."),
            [
                (msg("A folder of photos or patches…"), partial(self._ask_folder, "backgrounds")),
                (msg("Photos, or a list such as bg.txt…"), partial(self._ask_files, "backgrounds")),
                (
                    msg("The four built-in photos (they show faces)"),
                    lambda: self._add("backgrounds", built_in_backgrounds()),
                ),
                None,
                (msg("Forget the wrong boxes"), self._forget_mistakes),
                (msg("Remove them all"), partial(self._change, negatives=(), mistakes=())),
            ],
        )
        self.positives, self.negatives = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        parts = self.positives_button, self.positives, self.negatives_button, self.negatives
        column(self, self.sets, *parts, spacing=theme.TIGHT)

    def show_document(self) -> None:
        document = self._bench.document
        own = training_set(document)
        self.sets.setCurrentIndex(0 if document.uses_example else 1)
        photos = [each for each in own.positives if each.boxes is not None]
        self.positives.show_text(
            _listed(
                boxes_in_words(photos) if photos else None,
                _files([each for each in own.positives if each.boxes is None]),
            )
        )
        wrong = counted("{n:,} wrong box", "{n:,} wrong boxes", len(own.mistakes))
        around = msg("Around my boxes") if any(each.boxes for each in photos) else None
        self.negatives.show_text(
            _listed(_files(own.negatives) or around, wrong if own.mistakes else None)
        )

    def ask_what_for(self, paths: Sequence[Path]) -> None:
        """For files that were dropped, or opened from the menu."""
        uses: dict[Use, Message] = {
            "photos": msg("Photos to draw boxes on"),
            "crops": msg("Crops of the object"),
            "backgrounds": msg("Backgrounds"),
        }
        if any(path.suffix.lower() in VECTORS for path in paths):
            del uses["photos"]
        self._bench.banner.show_notice(
            counted("What is “{name}”?", "What are these {n:,}?", len(paths), name=paths[0].name),
            [(text, partial(self._open, use, paths)) for use, text in uses.items()],
        )

    def _ask_files(self, use: Use) -> None:
        suffixes = PICTURES if use == "photos" else PICTURES | VECTORS | LISTS
        self._open(use, dialogs.ask_files(self, _title(use), {tr("Samples"): suffixes}))

    def _ask_folder(self, use: Use) -> None:
        self._open(use, list(filter(None, [dialogs.ask_folder(self, _title(use))])))

    def _open(self, use: Use, paths: Sequence[Path]) -> None:
        if paths:
            job = Job(marked_in, paths, use == "photos")
            self._bench.opener.submit(job, partial(self._add, use), self._bench.show_error)

    def _add(self, use: Use, new: Sequence[Marked]) -> None:
        self._bench.banner.dismiss_error()
        field = "negatives" if use == "backgrounds" else "positives"
        first_new = sum(each.boxes is not None for each in self._own.positives)
        self._change(**{field: with_new(getattr(self._own, field), new)})
        if use == "photos":
            self._bench.select(train_view="boxes", boxed_photo=first_new)
        elif use == "crops":
            self._bench.select(train_view="steps")

    def _change(self, **changes: object) -> None:
        own = self._own.changed(**changes)
        self._bench.edit(msg("Change samples"), uses_example=False, own_samples=own)

    def _forget_mistakes(self) -> None:
        if self._bench.document.uses_example:
            self._bench.edit(msg("Change samples"), example_mistakes=())
        else:
            self._change(mistakes=())

    @property
    def _own(self) -> TrainingSet:
        return self._bench.document.own_samples


def _title(use: Use) -> Message:
    return {
        "crops": msg("Choose pictures of the object"),
        "photos": msg("Choose photos to draw boxes on"),
        "backgrounds": msg("Choose photos without the object"),
    }[use]


def _files(items: Sequence[Marked]) -> Message | None:
    if len(items) == 1:
        return msg("{name}", name=items[0].source.name)
    return counted("{n:,} picture", "{n:,} pictures", len(items)) if items else None


def _listed(*parts: Message | None) -> str:
    return ", ".join(str(each) for each in parts if each) or tr("None yet")
