"""What the Embed lab says at each step."""

import numpy as np

from engine.core.messages import Message, msg
from engine.labs.embed.charts import NAMES
from engine.labs.embed.study import SEEDS, Study
from engine.labs.embed.vectors import Floats
from engine.labs.spelling import figure, in_a_row
from engine.labs.spread import mean_and_spread, with_spread

Words = tuple[Message, tuple[Message, ...]]  # a caption, and the formula

_HOW = {
    "als": msg("A ridge regression (ALS)"),
    "sum": msg("The sum of the items"),
    "mean": msg("The mean points where the sum does, and so"),
    "max": msg("The maximum of each column"),
    "min": msg("The minimum of each column"),
    "decayed": msg("A sum in which old items fade"),
}


def _written(vector: Floats) -> str:
    return in_a_row([figure(each, ".2f") for each in vector[:3]] + ["…"] * (len(vector) > 3))


def opening(
    study: Study, step: int, user: str, earlier: int, later: int, drawn: int
) -> tuple[Message, Message]:
    if step == 0:
        caption = msg(
            "The {items:,} items have vectors of {size} numbers; the {users:,} users have none.",
            items=len(study.vectors),
            size=study.vectors.shape[1],
            users=study.log.shape[0],
        )
        first = _written(study.vectors[0])
        return caption, msg("v({item}) = ({numbers})", item=study.titles[0][:24], numbers=first)
    if step == 1:
        caption = msg(
            "Of the {n} items that {user} chose, we hide the latest {later}, to test on.",
            user=user,
            n=earlier + later,
            later=later,
        )
        return caption, msg(
            "{n} = {earlier} earlier + {later} later",
            n=earlier + later,
            earlier=earlier,
            later=later,
        )
    caption = msg(
        "The log shows no dislikes, so {n} random items stand in for them (negatives).", n=drawn
    )
    return caption, msg("y = 1 for {ones} rows, 0 for {zeros}", ones=earlier, zeros=drawn)


def of_method(study: Study, method: str, user: int) -> Words:
    outcome, settings, log = study.outcomes[method], study.settings, study.log
    caption = msg(
        "{how} finds {own:.0%} of this user’s later items, and {all} over all users.",
        how=_HOW[method],
        own=outcome.recalls[user],
        all=with_spread(outcome.runs, is_share=True),
    )
    count = int(((log.users == user) & ~log.later).sum())
    rule = {
        "als": msg("u = (XᵀX + {penalty:g} I)⁻¹ Xᵀy", penalty=settings.penalty),
        "sum": msg("u = Σ v, over {n} items", n=count),
        "mean": msg("u = Σ v / {n}", n=count),
        "max": msg("u = max v, over {n} items", n=count),
        "min": msg("u = min v, over {n} items", n=count),
        "decayed": msg("u = Σ v × 0.5^(age / {half})", half=settings.half_life),
    }[method]
    return caption, (rule, msg("= ({numbers})", numbers=_written(outcome.users[user])))


def verdict(study: Study, user: int) -> Words:
    method, log = study.settings.method, study.log
    twins = {"sum", "mean"} if method in ("sum", "mean") else {method}  # they rank alike
    others = [name for name in study.outcomes if name not in twins]
    rival = max(others, key=lambda name: study.outcomes[name].runs.mean())
    own, theirs = study.outcomes[method].runs, study.outcomes[rival].runs
    lead, spread = mean_and_spread(own - theirs)
    standing = msg("ahead of") if lead > 0 else msg("behind")
    unsure = msg("perhaps {standing}", standing=standing) if lead else msg("level with")
    caption = msg(
        "{name} finds {own} of later items in its top {k}, {standing} the best other, "
        "{rival}, at {theirs}.",
        name=NAMES[method],
        own=with_spread(own, is_share=True),
        k=study.settings.top,
        standing=standing if abs(lead) > 2 * spread else unsure,
        rival=NAMES[rival],
        theirs=with_spread(theirs, is_share=True),
    )
    later, share = int(log.later[log.users == user].sum()), study.outcomes[method].recalls[user]
    formula = msg("this user’s recall = {found} / {later}", found=round(share * later), later=later)
    margin = msg(
        "lead = {lead:.1f} ± {spread:.1f} points, {n} seeds",
        lead=100 * lead,
        spread=100 * spread,
        n=SEEDS,
    )
    return caption, (formula, margin)


def notes(study: Study, method: str | None, user: int, item: int | None) -> list[Message]:
    log = study.log
    if item is None:
        return [msg("Click an item to learn about it."), *log.notes]
    title, vector = study.titles[item][:40], study.vectors[item]
    if method is None:
        count, numbers = int((log.items == item).sum()), _written(vector)
        note = msg(
            "“{title}” is ({v}). Users who chose it: {n:,}.", title=title, v=numbers, n=count
        )
        return [note, *log.notes]
    scores, own = study.vectors @ study.outcomes[method].users[user], log.users == user
    earlier = log.items[own & ~log.later]
    if item in earlier:
        return [msg("“{title}” was chosen earlier, so it is not offered.", title=title), *log.notes]
    note = msg(
        "“{title}” scores u · v = {score:.2f}, place {rank:,} of the unseen items. "
        "Of the user’s items, it is most like “{like}”. {fate}",
        title=title,
        score=scores[item],
        rank=1 + int((np.delete(scores, earlier) > scores[item]).sum()),
        like=study.titles[earlier[(study.vectors[earlier] @ vector).argmax()]][:40],
        fate=msg("It was chosen later.") if item in log.items[own] else msg("It was never chosen."),
    )
    return [note, *log.notes]
