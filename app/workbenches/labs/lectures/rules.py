"""Labels made by a rule: a model copies it, unless the labels or the columns differ."""

from app.lectures.script import Script, Told
from app.workbenches.labs.document import sample_with
from engine.core.messages import msg
from engine.labs.rules.lesson import RulesLesson

SCRIPT = Script()

_LOANS = sample_with()
_COPY, _EXPERTS, _HIDDEN = range(3)


def _agreement(result: RulesLesson, case: int) -> tuple[float, float]:
    """Of the model, and of the best way without one."""
    trial = result.trials[case]
    return trial.model[:, -1].mean(), trial.stand_in.mean()


@SCRIPT.scene("rules", _LOANS, charts=False)
def _rule(result: RulesLesson) -> Told:
    return Told(
        msg("No labels? It is tempting to make them with a rule"),
        msg(
            "Which of {n:,} loan applications need a closer look? Nobody has labelled them, so we "
            "write a rule: a low rating and a high debt. Now every row has a label, and we could "
            "train a model. What would it learn?",
            n=len(result.study.table),
        ),
        first=0,
        last=len(result.study.rule) - 1,
    )


@SCRIPT.scene("rules", _LOANS, pins=("model",))
def _copy(result: RulesLesson) -> Told:
    steps = result.training_steps(_COPY)
    return Told(
        msg("The model only copies the rule"),
        msg(
            "Crosses mark where the model differs from the rule, and they vanish as it gets more "
            "rows. An agreement of {model:.0%} sounds like a triumph, but the rule itself gives "
            "that for nothing. Try the linear model: can it even copy a corner?",
            model=_agreement(result, _COPY)[0],
        ),
        first=steps[0],
        last=steps[-1],
    )


@SCRIPT.scene("rules", _LOANS, charts=False, pins=("slips",))
def _experts(result: RulesLesson) -> Told:
    steps, (model, rule) = result.training_steps(_EXPERTS), _agreement(result, _EXPERTS)
    return Told(
        msg("It helps when the labels know more than the rule"),
        msg(
            "These labels come from simulated experts who weigh more columns, so the blue dots "
            "spill out of the corner. The rule agrees with them on {rule:.0%} of held-out rows, "
            "and the model on {model:.0%}. It has learned what nobody wrote down.",
            rule=rule,
            model=model,
        ),
        first=steps[0] - 1,
        last=steps[-1],
    )


@SCRIPT.scene("rules", _LOANS, charts=False)
def _hidden(result: RulesLesson) -> Told:
    steps, (model, without) = result.training_steps(_HIDDEN), _agreement(result, _HIDDEN)
    return Told(
        msg("It helps when the rule needs a costly column"),
        msg(
            "The rating has to be bought, so we hide it. The model guesses it from the other "
            "columns, and errs mostly near the rating’s cut. It matches the full rule on "
            "{model:.0%} of the rows; the best way without a model manages {without:.0%}.",
            model=model,
            without=without,
        ),
        first=steps[0],
        last=steps[-1],
    )


@SCRIPT.scene("rules", _LOANS, charts=False, pins=("rows",))
def _gains(result: RulesLesson) -> Told:
    return Told(
        msg("Ask what the model adds, not how well it scores"),
        msg(
            "In each pair, grey is the best that can be done without a model. The highest blue "
            "bar is the useless one: it adds {gain:z.0%}. A model earns its place only if its "
            "labels know more than the rule, or if it makes do with cheaper columns.",
            gain=result.trials[_COPY].gains.mean(),
        ),
    )
