"""What the Trees tab can save: the tree on show, and its predictions for another table."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.shell import dialogs
from app.shell.jobs import Job
from app.shell.workbench import Export
from engine.core.files import refuse_to_overwrite
from engine.core.messages import Message, msg, tr
from engine.core.progress import Progress
from engine.core.sources import Source
from engine.trees.exporting import export_tree
from engine.trees.lessons.scene import Scene
from engine.trees.predicting import check_new_table, predict_table

if TYPE_CHECKING:
    from app.workbenches.trees.bench import TreesBench


def offered_exports(bench: "TreesBench", scene: Scene) -> list[Export]:
    kinds = (
        (msg("This tree as a drawing (SVG)…"), tr("Drawing"), ".svg"),
        (msg("This tree for Graphviz (DOT)…"), tr("Graphviz"), ".dot"),
        (msg("This tree as rules in plain words…"), tr("Text"), ".txt"),
    )
    predict = partial(predict_table, scene.tree, scene.closed)
    check = partial(check_new_table, scene.tree, scene.closed)
    return [
        Export(
            msg("Predict a new table with this tree…"),
            partial(bench.ask_to_predict, predict, check),
        ),
        *(Export(each[0], partial(_ask_to_save, bench, scene, *each)) for each in kinds),
    ]


def _ask_to_save(bench: "TreesBench", scene: Scene, title: Message, kind: str, suffix: str) -> None:
    if path := dialogs.ask_where_to_save(bench, title, tr("tree"), {kind: suffix}):
        bench.run_export(Job(_save, scene, bench.document.source, path))


def _save(scene: Scene, source: Source, path: Path, _: Progress) -> Message:
    refuse_to_overwrite(path, [source.path])
    export_tree(scene.tree, scene.closed, path)
    return msg("Saved “{name}”.", name=path.name)
