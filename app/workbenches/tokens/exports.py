"""What the Tokens tab can save: the tokenizer as it stands at the chosen step."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.shell import dialogs
from app.shell.jobs import Job
from app.shell.workbench import Export
from engine.core.messages import msg, tr

if TYPE_CHECKING:
    from app.workbenches.tokens.bench import TokensBench


def offered_exports(bench: "TokensBench") -> list[Export]:
    step = bench.selection.step
    which = msg("Tokenizer") if step is None else msg("Tokenizer at step {step:,}", step=step + 1)
    return [
        Export(msg("{which} as tokenizer.json…", which=which), partial(_save_json, bench)),
        Export(
            msg("{which} as vocabulary and merges files…", which=which), partial(_save_files, bench)
        ),
        Export(msg("The whole text as ids (JSON)…"), partial(_save_ids, bench)),
    ]


def _save_json(bench: "TokensBench") -> None:
    kinds = {tr("Tokenizer"): ".json"}
    if path := dialogs.ask_where_to_save(bench, msg("Save the tokenizer"), "tokenizer", kinds):
        _save(bench, path, "tokenizer")


def _save_ids(bench: "TokensBench") -> None:
    if path := dialogs.ask_where_to_save(bench, msg("Save the ids"), "ids", {tr("Ids"): ".json"}):
        _save(bench, path, "ids")


def _save_files(bench: "TokensBench") -> None:
    if folder := dialogs.ask_folder(bench, msg("Choose a folder for the files")):
        _save(bench, folder, "vocabulary")


def _save(bench: "TokensBench", path: Path, kind: str) -> None:
    bench.run_export(Job(bench.tutor.export, bench.request, bench.selection.step, path, kind))
