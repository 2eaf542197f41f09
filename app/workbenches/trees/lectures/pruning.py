"""A tree grows until it has learnt the noise, and is pruned back in two ways."""

from app.lectures.script import Script, Told
from app.widgets.viewpoint import WHOLE
from app.workbenches.trees.document import TreesDocument, TreesSelection
from engine.core.messages import msg
from engine.tables.planes import ready_set
from engine.trees.lessons.doubts import Instability
from engine.trees.lessons.growth import Growth
from engine.trees.lessons.trials import Hearings
from engine.trees.lessons.versus import Versus
from engine.trees.lessons.weakest_link import WeakestLinks
from engine.trees.parameters import GrowParameters, HoldOutParameters
from engine.trees.tree import NONE
from engine.trees.tutor import Study

SCRIPT = Script()

_RINGS = TreesDocument(points=ready_set("rings"), hold_out=HoldOutParameters(seed=2))
# The same first splits, with room to read them.
_SAPLING = _RINGS.changed(growth=GrowParameters(max_depth=3))
_TREE_ALONE = TreesSelection(regions_beside=False)
_FIRST_SPLITS, _FIRST_CUTS = 4, 3


@SCRIPT.scene("grow", _SAPLING, charts=False)
def _questions(result: Study[Growth]) -> Told:
    return Told(
        msg("A tree cuts the plane with yes-or-no questions"),
        msg(
            "One class lies inside the other, and they overlap a little. The tree learns from the "
            "{rows:,} bright points; the pale ones are held out. Each question compares one "
            "coordinate with a threshold, and cuts one region in two. Each leaf answers with its "
            "commonest class.",
            rows=len(result.grown.tree.rows),
        ),
        first=0,
        last=2 * _FIRST_SPLITS,
        stride=2,
    )


@SCRIPT.scene("grow", _SAPLING, selection=_TREE_ALONE)
def _gain(result: Study[Growth]) -> Told:
    return Told(
        msg("The question that unmixes the classes most wins"),
        msg(
            "Gini impurity is 0 for a node of one class, and {gini:.2f} for the evenly mixed root. "
            "The curve below shows how far each threshold would lower it. The tree takes the peak, "
            "and does the same on each side. It is greedy: it never looks ahead, and never goes "
            "back.",
            gini=result.grown.tree.impurity[0],
        ),
        first=1,
        last=4,
    )


@SCRIPT.scene("grow", _RINGS, charts=False, pins=("max_depth", "min_leaf"))
def _overgrown(result: Study[Growth]) -> Told:
    tree = result.grown.tree
    sizes = tree.weight[tree.left == NONE]
    return Told(
        msg("Left to grow, it learns the noise by heart"),
        msg(
            "It stops only when every leaf is pure: {leaves} leaves, {single} of them for a single "
            "point. See the thin strips cut out for stray points. No training point is wrong, but "
            "new points will fall elsewhere: this is overfitting. Can a limit on depth cure it?",
            leaves=len(sizes),
            single=int((sizes == 1).sum()),
        ),
        first=2 * _FIRST_SPLITS,
        stride=10,
    )


@SCRIPT.scene("prune", _RINGS, selection=_TREE_ALONE, charts=False, why=True)
def _weakest(_: Study[WeakestLinks]) -> Told:
    return Told(
        msg("Cut the branch that earns least per leaf"),
        msg(
            "Stopping early may miss a good split that lies under a poor one. So grow in full, "
            "then prune. For each branch, divide the loss that its cut would add by the leaves "
            "that it would remove. The least ratio marks the weakest link, which is cut first."
        ),
        first=0,
        last=_FIRST_CUTS,
    )


@SCRIPT.scene("prune", _RINGS, charts=False)
def _price(result: Study[WeakestLinks]) -> Told:
    return Told(
        msg("As a leaf’s price α rises, the tree shrinks"),
        msg(
            "Charge α for each leaf, and look for the least loss + α × leaves. Cutting weakest "
            "links finds the best tree for every α: just {trees} trees, each inside the last. The "
            "strips go first, until only a box is left. A still higher α would cut the box too. "
            "How can we know where to stop?",
            trees=len(result.lesson),
        ),
        first=_FIRST_CUTS,
        last=result.lesson.curves.chosen,
    )


@SCRIPT.scene("prune", _RINGS)
def _choice(result: Study[WeakestLinks]) -> Told:
    curves, leaves = result.lesson.curves, result.lesson.path.leaves
    return Told(
        msg("Held-out rows say where to stop"),
        msg(
            "Training error, in grey, always favours the full tree. Cross-validation, in blue, "
            "does not: {full:.1%} with {most} leaves, and {error:.1%} with {leaves}. The star is "
            "the smallest tree within one standard error of the best. Drag the upright line "
            "to see the others.",
            full=curves.held_out[0],
            most=leaves[0],
            error=curves.held_out[curves.chosen],
            leaves=leaves[curves.chosen],
        ),
        first=curves.chosen,
        last=curves.chosen,
        zoom=WHOLE,
    )


@SCRIPT.scene("reduced", _RINGS, selection=_TREE_ALONE, charts=False)
def _trials(result: Study[Hearings]) -> Told:
    hearings = result.lesson
    return Told(
        msg("Or put each pair of leaves on trial"),
        msg(
            "Reduced-error pruning needs no α. Join two sibling leaves, and leave them joined "
            "unless the validation error rises. Here it goes from {before:.1%} to {after:.1%}. "
            "The catch: a branch that no validation row reaches is cut unheard, even if it is "
            "right.",
            before=hearings.errors[0],
            after=hearings.errors[-1],
        ),
        first=0,
        stride=8,
    )


@SCRIPT.scene("versus", _RINGS, charts=False)
def _test(result: Study[Versus]) -> Told:
    full, by_cost, by_error = result.lesson.test_errors
    return Told(
        msg("Only untouched rows can judge the result"),
        msg(
            "The {rows} test points took no part in any choice. The full tree gets {full:.1%} of "
            "them wrong, and the pruned ones {first:.1%} and {second:.1%}. So few points give a "
            "rough figure, and another split may reverse the order. The sure gain is a far "
            "simpler tree.",
            rows=len(result.grown.parts.test),
            full=full,
            first=by_cost,
            second=by_error,
        ),
    )


@SCRIPT.scene("instability", _RINGS, charts=False)
def _unstable(result: Study[Instability]) -> Told:
    changed = result.lesson.resamples.changed
    return Told(
        msg("Another sample grows another tree"),
        msg(
            "Draw the training points again, with repeats, and grow and prune as before. The "
            "borders jump, and up to {share:.0%} of the answers change. Pruning does not cure "
            "this. Averaging many such trees does, and that is the idea of a random forest.",
            share=max(changed),
        ),
        first=0,
        last=5,
    )


@SCRIPT.scene("prune", TreesDocument(), selection=TreesSelection(row=0), charts=False)
def _readable(result: Study[WeakestLinks]) -> Told:
    chosen, leaves = result.lesson.curves.chosen, result.lesson.path.leaves
    return Told(
        msg("A pruned tree can be read aloud"),
        msg(
            "Real data: is a penguin male or female? Pruning keeps {leaves} of {most} leaves, and "
            "each answer has a short reason: the dark path is one penguin’s. To remember: grow in "
            "full, prune back, choose the size on held-out rows, and test once, at the end.",
            leaves=leaves[chosen],
            most=leaves[0],
        ),
        first=chosen,
        last=chosen,
        zoom=WHOLE,
    )
