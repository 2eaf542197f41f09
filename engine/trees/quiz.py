"""Which branch is cut next? Are these two leaves cut or kept?"""

from dataclasses import replace
from random import Random

import numpy as np

from engine.core.messages import Message, counted, msg
from engine.core.quiz import Option, Question, Quiz, clearly_less, contest
from engine.trees.lessons.scene import Scene, named
from engine.trees.lessons.trials import Hearings
from engine.trees.lessons.weakest_link import WeakestLinks
from engine.trees.wording import answer, question

_RIVALS = 6  # the next weakest links, from which the wrong answers are drawn
_TIE = 1e-9  # ratios closer than this share differ only by rounding


class TreeQuiz(Quiz):
    def scene(self, step: int, is_open: bool) -> Scene:
        """The lesson's frame, without what it tells of the next step."""
        raise NotImplementedError

    def caption(self, step: int, is_open: bool) -> Message:
        return self.scene(step, is_open).caption


class LinkQuiz(TreeQuiz):
    def __init__(self, links: WeakestLinks) -> None:
        self._links, self._tree = links, links.grown.tree
        self.invitation = (
            msg("Your own cuts have left the pruning path. Forget them to be asked.")
            if links.by_hand
            else msg("Before each cut, you say which branch is the weakest link.")
        )

    def __len__(self) -> int:
        return len(self._links)

    def question(self, step: int) -> Question | None:
        if not step or self._links.by_hand:
            return None
        path = self._links.path
        ratios, _, leaves = path.ratios(path.closed_at(step - 1))
        cut = int(path.cut[step])
        least = ratios[cut]

        def option(node: int) -> Option:
            removed = int(leaves[node]) - 1
            added = ratios[node] * removed
            clue = counted(
                "loss +{added:.3g}, {n:,} leaf fewer",
                "loss +{added:.3g}, {n:,} leaves fewer",
                removed,
                added=added,
            )
            figure = msg(
                "{added:.3g} / {removed:,} = {ratio:.3g}",
                added=added,
                removed=removed,
                ratio=ratios[node],
            )
            return Option(question(self._tree, node), bool(is_tied[node]), clue, figure, node)

        is_tied = ratios <= least * (1 + _TIE)
        stronger = np.flatnonzero(ratios > least * (1 + _TIE))
        weakest = stronger[np.argsort(ratios[stronger], kind="stable")[:_RIVALS]].tolist()
        rivals = [each for each in weakest if clearly_less(least, ratios[each])]
        Random(step).shuffle(rivals)
        rivals += [each for each in np.flatnonzero(is_tied)[:2].tolist() if each != cut]
        why = msg(
            "The cut that adds the least loss for each leaf it removes goes first: {link}, at "
            "{ratio:.3g}.",
            link=named(question(self._tree, cut)),
            ratio=least,
        )
        prompt = msg("Which of these branches is cut next? You can also click it in the tree.")
        return contest(step, prompt, option(cut), list(map(option, rivals)), why)

    def scene(self, step: int, is_open: bool) -> Scene:
        """Looks back at the cut just made, where the lesson looks ahead to the next."""
        links, scene = self._links, self._links.frame(step)
        if links.by_hand:
            return scene
        caption = links.caption_of(step, scene.closed, None)
        if not step:
            rule = links.ratio_of(0, scene.closed)[:1] if len(links) > 1 else scene.formula
            return replace(scene, caption=caption, formula=rule, lit=None, weakness=None)
        cut = int(links.path.cut[step])
        formula = (
            msg("Last cut: {link}", link=named(question(self._tree, cut))),
            *links.ratio_of(cut, links.closed_at(step - 1)),
        )
        lit = None if is_open else cut  # it would look like one of the options
        return replace(scene, caption=caption, formula=formula, lit=lit, weakness=None)


class TrialQuiz(TreeQuiz):
    invitation = msg("At each trial, you say whether the two leaves are cut or kept.")

    def __init__(self, hearings: Hearings) -> None:
        self._hearings, self._trials = hearings, hearings.trials

    def __len__(self) -> int:
        return len(self._hearings)

    def question(self, step: int) -> Question | None:
        if not step or step % 2:
            return None
        trial, tree = step // 2 - 1, self._trials.tree
        node, is_cut = int(self._trials.nodes[trial]), bool(self._trials.pruned[trial])
        before, after = self._hearings.scores(trial)
        if before == after and not is_cut:  # too close to be told apart on screen
            return None
        as_one = msg("one leaf: {answer}", answer=answer(tree, node))
        as_two = msg(
            "two leaves: {left} | {right}",
            left=answer(tree, int(tree.left[node])),
            right=answer(tree, int(tree.right[node])),
        )
        options = (
            Option(msg("Cut them"), is_cut, as_one, msg("validation error = {error}", error=after)),
            Option(
                msg("Keep them"),
                not is_cut,
                as_two,
                msg("validation error = {error}", error=before),
            ),
        )
        prompt = counted(
            "{n:,} validation row reaches the two leaves of {link}. Are they cut or kept?",
            "{n:,} validation rows reach the two leaves of {link}. Are they cut or kept?",
            int(np.ceil(self._trials.reached[trial])),
            link=named(question(tree, node)),
        )
        return Question(prompt, options, self._why(trial))

    def scene(self, step: int, is_open: bool) -> Scene:
        scene = self._hearings.frame(step)
        if step % 2 == 0 or step == len(self) - 1:
            return scene
        return replace(
            scene, formula=(scene.formula[0], msg("error without it: {error}", error="?"))
        )

    def _why(self, trial: int) -> Message:
        before, after = self._hearings.scores(trial)
        if not self._trials.reached[trial]:
            return msg("No validation row speaks for the two leaves, so the smaller tree wins.")
        if not self._trials.pruned[trial]:
            return msg(
                "A cut would raise the validation error from {before} to {after}, so they stay.",
                before=before,
                after=after,
            )
        return msg(
            "With a cut the validation error goes from {before} to {after}. That is no worse, so "
            "the smaller tree wins.",
            before=before,
            after=after,
        )
