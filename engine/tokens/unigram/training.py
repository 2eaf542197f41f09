"""Learns a Unigram vocabulary, and keeps each round for the trace."""

import numpy as np

from engine.core.messages import Message, counted, msg
from engine.core.progress import Progress
from engine.tokens.learning import words_to_learn_from
from engine.tokens.parameters import UnigramParameters
from engine.tokens.shapes import Ids, Round
from engine.tokens.unigram import substrings
from engine.tokens.unigram.candidates import Candidates
from engine.tokens.unigram.corpus import LONGEST_PART, Corpus, lay_out
from engine.tokens.unigram.lattice import Floats
from engine.tokens.unigram.model import UnigramModel
from engine.tokens.unigram.pruning import Verdict, planned_sizes, prune
from engine.tokens.unigram.rounds import UNKNOWN_ID, Stage, UnigramLearning, pseudocode
from engine.tokens.units import UNKNOWN, Units, looked_up, starts_from
from engine.tokens.vocabulary import Vocabulary
from engine.tokens.words import SpaceSplitter, Words


def train_unigram(text: str, parameters: UnigramParameters, progress: Progress) -> UnigramLearning:
    splitter = SpaceSplitter()
    words = words_to_learn_from(text, splitter, progress)
    progress.begin(msg("Counting substrings"))
    corpus = lay_out(words)
    most = parameters.vocab_size + substrings.SPARE_SUBSTRINGS
    candidates = substrings.starting_tokens(corpus, parameters.vocab_size, progress)

    alphabet = int((candidates.lengths == 1).sum())
    unused = _unused_tokens(corpus)
    wanted = parameters.vocab_size - len(unused)
    sizes = planned_sizes(len(candidates), max(alphabet, wanted), parameters.prune_share)
    progress.begin(msg("Removing tokens"))
    verdicts = list(prune(corpus, candidates, sizes, parameters, progress))

    by_id = _last_to_go_first(verdicts)
    stages = _stages(verdicts, by_id, len(unused), progress)
    vocabulary = _spelled(unused, corpus, candidates, by_id)

    def model_of(stage: Stage) -> UnigramModel:
        progress.check()
        known = vocabulary.part(slice(len(stage.counts)))
        model = UnigramModel.of(known, stage.log_probabilities(), UNKNOWN_ID)
        return model.splitting_by(parameters.split)

    tokens = np.array([verdict.tokens for verdict in verdicts])
    return UnigramLearning(
        text=text,
        method="unigram",
        parameters=parameters,
        splitter=splitter,
        words=words,
        notes=(
            *_notes_on_start(words, corpus, candidates.counts[alphabet:], most),
            *_notes_on_size(sizes[-1] + len(unused), parameters.vocab_size),
        ),
        pseudocode=pseudocode(parameters),
        sizes=np.array(sizes, np.int64) + len(unused),
        tokens_per_word=tokens / len(words.order),
        first_model=model_of(stages[0]),
        last_model=model_of(stages[-1]),
        stages=stages,
    )


def _unused_tokens(corpus: Corpus) -> Units:
    """The unknown token, and the space if the text only ever implies it between words."""
    space = ord(" ")
    return np.array([UNKNOWN] if space in corpus.letters else [UNKNOWN, space], np.int32)


def _last_to_go_first(verdicts: list[Verdict]) -> Ids:
    """The candidates in the order of their ids, so that every step has the first so many ids."""
    ranked = [looked_up(verdict.numbers, verdict.ranking) for verdict in verdicts]
    gone = [numbers[: verdict.removed] for numbers, verdict in zip(ranked, verdicts, strict=True)]
    return np.concatenate([*gone, ranked[-1]])[::-1]


def _stages(
    verdicts: list[Verdict], by_id: Ids, unused: int, progress: Progress
) -> tuple[Stage, ...]:
    id_of = np.empty_like(by_id)
    id_of[by_id] = np.arange(len(by_id)) + unused
    stages = []
    for verdict in verdicts:
        progress.check()
        ids, ranking = looked_up(id_of, verdict.numbers), verdict.ranking
        counts = np.zeros(len(ids) + unused)
        counts.put(ids, verdict.counts)
        judged = Round(looked_up(ids, ranking), verdict.losses.take(ranking), verdict.removed)
        stages.append(Stage(counts, verdict.log_likelihood, judged))
    return tuple(stages)


def _spelled(unused: Units, corpus: Corpus, candidates: Candidates, by_id: Ids) -> Vocabulary:
    lengths = candidates.lengths[by_id]
    starts = starts_from(lengths)
    places = np.repeat(candidates.examples[by_id] - starts[:-1], lengths) + np.arange(starts[-1])
    units = np.append(unused, corpus.letters[places])
    return Vocabulary.flat(units, np.append(np.arange(len(unused)), starts + len(unused)))


def _notes_on_start(words: Words, corpus: Corpus, longer: Floats, most: int) -> list[Message]:
    """`longer` has the counts of the candidates of two characters or more."""
    notes = []
    if len(longer) == most:
        notes.append(
            msg(
                "The text is large, so learning starts from its characters and its {most:,} "
                "commonest substrings of up to {length} characters.",
                most=most,
                length=substrings.MOST_LENGTH,
            )
        )
    elif not substrings.is_small(corpus, substrings.FEW_SUBSTRINGS) and (longer > 1).all():
        notes.append(msg("Learning starts from the substrings that occur at least twice."))
    if (
        len(longer) < most
        and not substrings.is_small(corpus)
        and corpus.room.max() > substrings.MOST_LENGTH
    ):
        notes.append(
            msg(
                "The text is large, so learning starts from substrings of up to {length} "
                "characters.",
                length=substrings.MOST_LENGTH,
            )
        )
    if long_words := int((np.diff(words.starts) > LONGEST_PART).sum()):
        notes.append(
            counted(
                "{n:,} long word is learned from in parts of {length} characters.",
                "{n:,} long words are learned from in parts of {length} characters.",
                n=long_words,
                length=LONGEST_PART,
            )
        )
    return notes


def _notes_on_size(size: int, wanted: int) -> list[Message]:
    if size > wanted:
        return [
            msg(
                "The vocabulary has {size:,} tokens, not {wanted:,}: single characters and the "
                "unknown token are never removed.",
                size=size,
                wanted=wanted,
            )
        ]
    if size < wanted:
        return [
            msg(
                "The text gives only {size:,} tokens, so none is removed. Choose a smaller "
                "vocabulary to see the rounds.",
                size=size,
            )
        ]
    return []
