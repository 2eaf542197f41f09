"""What the steps of BPE and WordPiece training say."""

from engine.core.messages import Message, counted, msg
from engine.tokens.explanation import brief, tokens_per_word
from engine.tokens.shapes import LearnStep, Pair, Pseudocode


def pseudocode(method: str) -> Pseudocode:
    if method == "wordpiece":
        rank, pick = msg("score each pair: n(ab) / (n(a)·n(b))"), msg("pick the highest score")
    else:
        rank, pick = msg("count each adjacent pair"), msg("pick the most frequent")
    return (
        (0, msg("split each word into single symbols")),
        (0, msg("until the vocabulary is full:")),
        (1, rank),
        (1, pick),
        (1, msg("fuse it everywhere, as a new token")),
    )


def opening(size: int, tokens: int, words: int) -> LearnStep:
    caption = msg(
        "The vocabulary starts with {size:,} single symbols, which spell {words} in {tokens}.",
        size=size,
        words=counted("{n:,} word", "{n:,} words", n=words),
        tokens=counted("{n:,} token", "{n:,} tokens", n=tokens),
    )
    return LearnStep(caption, (0,), tokens_per_word(tokens, words))


def merge(
    method: str, step: int, winner: Pair, names: tuple[str, str, str], ties: int, fused: int
) -> tuple[Message, tuple[Message, ...]]:
    """The caption and the formula. `names` are of the two tokens and of the one that they make."""
    left, right, made = map(brief, names)
    if method == "wordpiece":
        merit = msg("scores {score:.3g}", score=winner.score)
        formula: tuple[Message, ...] = (
            msg("score = n(ab) / (n(a) · n(b))"),
            msg(
                "= {both:,} / ({left:,} · {right:,})",
                both=winner.count,
                left=winner.left_count,
                right=winner.right_count,
            ),
            msg("= {score:.3g}", score=winner.score),
        )
    else:
        merit = msg("occurs {count:,} times", count=winner.count)
        formula = (
            msg("count({left} + {right}) = {count:,}", left=left, right=right, count=winner.count),
            msg("→ {made}", made=made),
        )
        if fused != winner.count:
            formula += (msg("they overlap, so {n:,} fuse", n=fused),)
    standing = msg("the best of all")
    if ties:
        standing = counted("tied with {n:,} other", "tied with {n:,} others", n=ties)
    caption = msg(
        "Merge {step:,}: {left} + {right} {merit}, {standing}, and becomes {made}.",
        step=step,
        left=left,
        right=right,
        merit=merit,
        standing=standing,
        made=made,
    )
    return caption, formula
