"""How text becomes tokens: BPE, bytes, WordPiece and Unigram, each learned and then applied."""

from app.lectures.script import Script, Told
from app.workbenches.tokens.document import TokensDocument, sample
from engine.core.messages import msg
from engine.tokens.choice import TokenChoice
from engine.tokens.comparison import Comparison
from engine.tokens.tutor import Application, Lesson, Study

SCRIPT = Script()

_STORY = TokensDocument()
_LOWEST = TokensDocument(texts=(sample("lowest.txt"),), sentence="lowest")
_HUGS = TokensDocument(
    texts=(sample("hugs.txt"),), method=TokenChoice(method="wordpiece"), sentence="bugs"
)
_FOREIGN = _STORY.changed(sentence="the lamp маяк")
_BYTES = _FOREIGN.changed(method=TokenChoice(settings={"alphabet": "bytes"}))
_UNIGRAM = _STORY.changed(method=TokenChoice(method="unigram", settings={"vocab_size": 60}))
_LATTICE = _UNIGRAM.changed(method=_UNIGRAM.method.with_settings(vocab_size=120), sentence="nights")
_FIRST_MERGES = 5


def _split(result: Lesson[Application]) -> str:
    return " + ".join(result.subject.trace.frame(-1).sentence.shown)


@SCRIPT.scene("learn", _STORY, charts=False)
def _letters(result: Lesson[Study]) -> Told:
    learning = result.subject.learning
    return Told(
        msg("A model reads tokens, and letters make too many"),
        msg(
            "A model needs text cut into pieces from a fixed list. With letters the list is tiny, "
            "{size} entries, but a word takes {ratio:.1f} tokens. With whole words, every new "
            "word would be unknown. Can the text itself suggest pieces in between?",
            size=learning.sizes[0],
            ratio=learning.tokens_per_word[0],
        ),
        first=0,
        last=0,
    )


@SCRIPT.scene("learn", _LOWEST)
def _merges(result: Lesson[Study]) -> Told:
    learning = result.subject.learning
    shown, pair = learning.tokenizer.shown, learning.frame(1).leaders[0]
    return Told(
        msg("BPE: fuse the commonest pair, and count again"),
        msg(
            "Byte pair encoding counts neighbouring tokens; ▪ marks a word’s end. The pair {left} "
            "+ {right} occurs {count} times, so it becomes a token, which may itself be fused "
            "next. The left list shows the rivals. Soon a suffix and a stem appear.",
            left=shown(pair.left),
            right=shown(pair.right),
            count=pair.count,
        ),
        first=0,
        last=_FIRST_MERGES,
        select={"view": "words"},
    )


@SCRIPT.scene("learn", _STORY, pins=("vocab_size",))
def _growth(result: Lesson[Study]) -> Told:
    learning = result.subject.learning
    return Told(
        msg("The larger the vocabulary, the shorter the text"),
        msg(
            "The same loop on the story. Common words fuse whole, and rare ones stay in pieces. "
            "After {merges} merges a word takes {after:.1f} tokens instead of {before:.1f}. The "
            "curve flattens, because the later tokens are ever rarer.",
            merges=len(learning) - 1,
            after=learning.tokens_per_word[-1],
            before=learning.tokens_per_word[0],
        ),
        first=3,
        stride=(len(learning) - 1) // 5,
    )


@SCRIPT.scene("apply", _LOWEST)
def _replay(result: Lesson[Application]) -> Told:
    return Told(
        msg("A new word is split by replaying the merges"),
        msg(
            "The text had low, lower, newest and widest, but never this word. Of the pairs that "
            "fit, the one learned earliest is fused first, until none is left. The result is "
            "{split}, though nobody taught it grammar. Type another word.",
            split=_split(result),
        ),
        first=0,
        last=-2,
    )


@SCRIPT.scene("apply", _FOREIGN)
def _unknown(result: Lesson[Application]) -> Told:
    return Told(
        msg("A letter that was never seen is simply lost"),
        msg(
            "The last word is Russian for lighthouse, and the story had no Cyrillic. So {unknown} "
            "letters all get the same id, that of the unknown token, and the word cannot be "
            "recovered. Listing every character of Unicode would swamp the vocabulary.",
            unknown=int(result.subject.trace.frame(-1).sentence.unknown.sum()),
        ),
    )


@SCRIPT.scene("apply", _BYTES, pins=("alphabet",))
def _bytes(result: Lesson[Application]) -> Told:
    words = result.subject.trace.frame(-1).sentence.words
    return Told(
        msg("Start from bytes, and nothing is ever unknown"),
        msg(
            "Any text is a row of bytes, and there are only {alphabet} of them. Nothing is lost "
            "now, but the Russian word costs {foreign} tokens with its space, where “lamp” costs "
            "{known}. A language that was rare in training makes long texts.",
            alphabet=result.subject.learning.sizes[0],
            foreign=int((words == 2).sum()),
            known=int((words == 1).sum()),
        ),
    )


@SCRIPT.scene("learn", _HUGS)
def _wordpiece(result: Lesson[Study]) -> Told:
    learning = result.subject.learning
    shown, pair = learning.tokenizer.shown, learning.frame(1).leaders[0]
    return Told(
        msg("WordPiece fuses the parts that belong together"),
        msg(
            "Here ## marks a piece inside a word. A pair’s count is divided by the counts of its "
            "parts. So {left} + {right} wins with only {count} occurrences: its second part never "
            "comes without the first. BPE would have taken the commonest pair.",
            left=shown(pair.left),
            right=shown(pair.right),
            count=pair.count,
        ),
        first=0,
        last=3,
        select={"view": "words"},
    )


@SCRIPT.scene("apply", _HUGS)
def _prefix(result: Lesson[Application]) -> Told:
    return Told(
        msg("WordPiece splits by the longest known prefix"),
        msg(
            "It forgets its merges and keeps only the vocabulary. It tries the whole word, "
            "drops letters from the end until a token is left, and goes on with the rest: "
            "{split}. That is fast, but greedy: it never looks ahead.",
            split=_split(result),
        ),
        first=1,
        last=-2,
    )


@SCRIPT.scene("learn", _UNIGRAM, pins=("vocab_size",))
def _unigram(result: Lesson[Study]) -> Told:
    learning = result.subject.learning
    return Told(
        msg("Unigram starts with everything, and prunes"),
        msg(
            "It begins with {first:,} substrings, each with a probability. Every round removes "
            "those whose absence would hurt the text’s likelihood least. At first that costs "
            "nothing. Only in the last rounds, down to {last} tokens, do rare words break up.",
            first=learning.sizes[0],
            last=learning.sizes[-1],
        ),
        first=1,
        stride=3,
    )


@SCRIPT.scene("apply", _LATTICE)
def _lattice(result: Lesson[Application]) -> Told:
    lattice, shown = result.subject.trace.frame(-2).lattice, result.subject.tokenizer.shown
    assert lattice is not None
    return Told(
        msg("Of all the ways to split, Unigram takes the likeliest"),
        msg(
            "Each arc is a token, with the logarithm of its probability. From left to right, "
            "Viterbi’s algorithm keeps only the best way to each point. It finds {best}, where "
            "the greedy rule would take {greedy}.",
            best=_split(result),
            greedy=" + ".join(shown(edge.token) for edge in lattice.longest),
        ),
        first=1,
        last=-2,
    )


@SCRIPT.scene("compare", _STORY, charts=False)
def _compared(result: Lesson[Comparison]) -> Told:
    *_, words, letters = result.subject.entries
    return Told(
        msg("Subwords: shorter than letters, safer than words"),
        msg(
            "On a new sentence, whole words lose {unknown} of {words}, and letters take {letters} "
            "tokens. The four learned vocabularies lose nothing and stay short. Remember: a "
            "tokenizer is learned from a text, and serves best the texts that are like it.",
            unknown=words.unknowns,
            words=words.tokens,
            letters=letters.tokens,
        ),
    )
