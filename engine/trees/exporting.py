"""Saves a tree as a picture, as a Graphviz graph, or as rules in plain words."""

from collections.abc import Iterator
from pathlib import Path

from engine.core.errors import StepglassError
from engine.core.files import replacing
from engine.core.messages import msg, tr
from engine.trees.drawing import svg_lines
from engine.trees.layout import tidy
from engine.trees.painting import paint_for
from engine.trees.rules import rule_lines
from engine.trees.tree import NONE, Mask, Tree
from engine.trees.wording import answer, contents, headline, one_line, question

FORMATS = {".svg": msg("Picture"), ".dot": msg("Graphviz graph"), ".txt": msg("Rules in words")}


def export_tree(tree: Tree, closed: Mask | None, path: Path) -> None:
    """The suffix picks the format. Replaces whatever is at `path`."""
    check_tree_path(path)
    lines = {".svg": svg_lines, ".dot": _dot_lines, ".txt": rule_lines}[path.suffix.lower()]
    with replacing(path) as stream:
        stream.writelines(f"{line}\n".encode(errors="replace") for line in lines(tree, closed))


def check_tree_path(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise StepglassError(
            msg(
                "A tree cannot be saved as “{name}”. End the name in one of {suffixes}.",
                name=path.name,
                suffixes=", ".join(FORMATS),
            )
        )


def _dot_lines(tree: Tree, closed: Mask | None) -> Iterator[str]:
    nodes = tidy(tree, closed).order
    paint, splits = paint_for(tree, nodes), set(tree.parent[nodes[1:]].tolist())
    title = _quoted(headline(tree, len(nodes) - len(splits)))
    yield "digraph tree {"
    yield f'  graph [label={title}, labelloc=t, ordering=out, fontname="Helvetica"];'
    yield '  node [shape=box, style="rounded,filled", fillcolor=white, fontname="Helvetica"];'
    yield '  edge [arrowhead=none, color="#9aa1ad", fontname="Helvetica"];'
    for node in nodes.tolist():
        label = _quoted((question if node in splits else answer)(tree, node), contents(tree, node))
        colours = f', color="{paint.colour(node)}", fillcolor="{paint.wash(node)}"'
        yield f"  {node} [label={label}{'' if node in splits else colours}];"
        if (parent := tree.parent[node]) != NONE:
            word = _quoted(tr("yes") if tree.left[parent] == node else tr("no"))
            thickness = 1 + 8 * tree.weight[node] / tree.weight[0]
            yield f"  {parent} -> {node} [label={word}, penwidth={thickness:.1f}];"
    yield "}"


def _quoted(*lines: object) -> str:
    # Graphviz reads HTML entities even in plain labels.
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(one_line(str(line)).translate(escapes) for line in lines) + '"'
