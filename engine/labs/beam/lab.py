"""The beam search lab."""

from copy import copy

from engine.core.messages import msg
from engine.core.progress import Progress
from engine.core.suffixes import TEXTS
from engine.labs.beam.inputs import from_table, from_text, widths_of
from engine.labs.beam.lesson import BeamLesson
from engine.labs.beam.quiz import BeamQuiz
from engine.labs.beam.search import Rules, beam_search, exhaustive_search, greedy_search
from engine.labs.beam.settings import BeamSettings
from engine.labs.beam.trial import PROMPTS, SEEDS, wins_and_losses
from engine.labs.controls import Words
from engine.labs.lab import Given, Lab, Slot
from engine.labs.spread import with_spread


def run(given: Given, settings: BeamSettings, progress: Progress) -> BeamLesson:
    is_table, typed = settings.model == "table", given.words("widths", "")
    setup = from_table(given) if is_table else from_text(given, settings, progress)
    longest = settings.table_length if is_table else settings.text_length
    rules = Rules(setup.model, longest, settings.normalisation)
    widths = widths_of(typed, settings.width)
    progress.begin(msg("Searching"))
    beam, greedy = beam_search(rules, widths, progress), greedy_search(rules)
    # Told of the beam's answer, it can give up on most sequences early, and is still exact.
    exhaustive = exhaustive_search(rules, beam.best, progress)
    lesson = BeamLesson(setup, rules, (beam, greedy, exhaustive))
    if setup.held_out:
        progress.so_far = copy(lesson)  # the trial takes fifty such searches
        wins, losses = wins_and_losses(rules, widths, setup.held_out, settings.seed, progress)
        lesson.claims = [
            msg(
                "On held-out prompts ({seeds} seeds, {prompts} each) the beam scores above greedy "
                "on {wins}, and below it on {losses}.",
                seeds=SEEDS,
                prompts=PROMPTS,
                wins=with_spread(wins, is_share=True),
                losses=with_spread(losses, is_share=True),
            )
        ]
    lesson.controls = [
        *setup.controls,
        Words("widths", msg("A width a step, such as 4 3 2"), typed),
    ]
    lesson.quiz = BeamQuiz(lesson)
    return lesson


LAB = Lab(
    "beam",
    msg("Beam"),
    msg("Beam search"),
    msg("Keep a few hypotheses alive, and find the sequence that greedy search misses."),
    BeamSettings(),
    run,
    [Slot("text", msg("Open a text…"), TEXTS, {"model": "text"})],
    lasting=frozenset({"table", "end", "widths"}),
    slots_used=lambda settings, filled: filled if settings.model == "text" else (),
)
