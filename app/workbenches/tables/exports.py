"""What the Tables tab can save."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.shell import dialogs
from app.shell.jobs import Job
from app.shell.workbench import Export
from engine.cleaning.recipe import Recipe, save_recipe
from engine.cleaning.sheet import Sheet
from engine.core.files import refuse_to_overwrite
from engine.core.messages import Message, joined, msg, tr
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.core.suffixes import RECIPE
from engine.tables.writing import text_suffix

if TYPE_CHECKING:
    from app.workbenches.tables.bench import TablesBench


def offered_exports(bench: "TablesBench", sheet: Sheet) -> list[Export]:
    """They work from the history, and not from what is on show, so they are never out of date."""
    as_text = (
        msg("Table as CSV, like the original…")
        if sheet.table.grid.dialect
        else msg("Table as CSV…")
    )
    cleaned = tr("cleaned")
    kinds = (
        (as_text, tr("Text table"), text_suffix(sheet.table), cleaned),
        (msg("Table for Excel, changes highlighted…"), tr("Excel workbook"), ".xlsx", cleaned),
        (msg("Table as Parquet…"), tr("Parquet"), ".parquet", cleaned),
        (msg("Report with every change (HTML)…"), tr("Web page"), ".html", tr("report")),
    )
    return [
        *(
            Export(kind[0], partial(_export, bench, *kind), of_what_is_shown=False)
            for kind in kinds
        ),
        Export(
            msg("History as a recipe…"), partial(ask_to_save_recipe, bench), of_what_is_shown=False
        ),
    ]


def _export(bench: "TablesBench", title: Message, kind: str, suffix: str, ending: str) -> None:
    stem = f"{Path(bench.document.source.name).stem} {ending}"
    if path := dialogs.ask_where_to_save(bench, title, stem, {kind: suffix}):
        bench.run_export(Job(_saved, partial(bench.analyst.export, bench.request), path))


def ask_to_save_recipe(bench: "TablesBench") -> None:
    document = bench.document
    stem, kinds = Path(document.source.name).stem, {tr("Stepglass recipe"): RECIPE}
    if path := dialogs.ask_where_to_save(bench, msg("Save the history as a recipe"), stem, kinds):
        recipe = Recipe(reading=document.reading, actions=document.actions)
        bench.run_export(Job(_saved, partial(_write_recipe, recipe, document.source), path))


def _write_recipe(recipe: Recipe, source: Source, path: Path, _: Progress) -> tuple[Message, ...]:
    refuse_to_overwrite(path, [source.path])
    return save_recipe(recipe, path)


def _saved(
    write: Callable[[Path, Progress], tuple[Message, ...]], path: Path, progress: Progress
) -> Message:
    lines = (msg("Saved “{name}”.", name=path.name), *write(path, progress))
    return joined(lines)
