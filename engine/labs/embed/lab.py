"""The Embed lab."""

from dataclasses import replace

from engine.core.errors import StepglassError
from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.suffixes import TABLES
from engine.labs.controls import Control
from engine.labs.embed.items import learned_vectors, read_catalogue
from engine.labs.embed.lesson import EmbedLesson
from engine.labs.embed.log import interactions, read_log
from engine.labs.embed.sample import films_and_viewings
from engine.labs.embed.settings import EmbedSettings
from engine.labs.embed.study import Study, carry_out
from engine.labs.lab import Given, Lab, Slot


def _prepare(
    given: Given, settings: EmbedSettings, progress: Progress
) -> tuple[Study, list[Control]]:
    own_log, own_items = given.table("log", progress), given.table("items", progress)
    if own_log is not None:
        items, frame = own_items.frame if own_items else None, own_log.frame
    elif own_items is None:
        items, frame = films_and_viewings()
    else:
        raise StepglassError(msg("Now open a log of which user chose which of these items."))
    rows, controls = interactions(frame, given)
    progress.check()
    if items is None:
        log = read_log(rows, None, settings.seed, progress)
        progress.check()
        note = msg("With no item table, the item vectors are learned from the earlier choices.")
        log = replace(log, notes=[note, *log.notes])
        return Study(log, learned_vectors(log), log.item_names, settings), controls
    catalogue = read_catalogue(items, rows["item"], given)
    progress.check()
    log = read_log(rows, catalogue.names, settings.seed, progress)
    progress.check()
    # The sample's columns leave nothing to choose.
    controls = [*controls, *catalogue.controls] if own_log else []
    return Study(log, *catalogue.of(log), settings), controls


def run(given: Given, settings: EmbedSettings, progress: Progress) -> EmbedLesson:
    prepared, controls = _prepare(given, settings, progress)
    for study in carry_out(prepared, progress):
        progress.so_far = lesson = EmbedLesson(study, given, controls)
    return lesson


LAB = Lab(
    "embed",
    msg("Embed"),
    msg("Embeddings from related objects"),
    msg("Give each user a vector from their items, and see which way recommends best."),
    EmbedSettings(),
    run,
    [Slot("log", msg("Open a log…"), TABLES), Slot("items", msg("Open item vectors…"), TABLES)],
)
