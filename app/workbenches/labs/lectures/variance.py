"""How sure a prediction is: learning the variance, checking it, and putting it to use."""

from app.lectures.script import Script, Told
from app.workbenches.labs.document import sample_with
from engine.core.messages import msg
from engine.labs.spread import with_spread
from engine.labs.variance.ask_lesson import AskLesson
from engine.labs.variance.middle_lesson import MiddleLesson
from engine.labs.variance.network_lesson import NetworkLesson
from engine.labs.variance.settings import VarianceSettings
from engine.labs.variance.two_lesson import TwoLesson

SCRIPT = Script()

_NETWORK = sample_with(variance=VarianceSettings(epochs=23, repeats=5))


@SCRIPT.scene(
    "variance",
    sample_with(variance=VarianceSettings(part="middle")),
    charts=False,
    pins=("strays",),
)
def _middle(result: MiddleLesson) -> Told:
    mean, median = result.guesses[0, -1]
    return Told(
        msg("Mean or median? The loss decides"),
        msg(
            "How long is the journey to work? Squared loss leads to the mean, {mean:.1f} minutes, "
            "and absolute loss to the median, {median:.1f}. Add stray rows, and see which "
            "follows them. Neither number warns of the long tail.",
            mean=mean,
            median=median,
        ),
        first=1,
        stride=3,
    )


@SCRIPT.scene(
    "variance", sample_with(variance=VarianceSettings(part="two", repeats=5)), pins=("model",)
)
def _two_models(result: TwoLesson) -> Told:
    return Told(
        msg("Two models give a variance, at times a negative one"),
        msg(
            "Journeys are sure at night and unsure in the rush hours. One model learns y and "
            "another y², and the variance is E[y²] − E[y]². But it is a small difference of large "
            "estimates: in the stripes it falls below zero, for {share} of the rows.",
            share=with_spread(result.clipped, is_share=True),
        ),
        first=0,
        last=-2,
    )


@SCRIPT.scene("variance", _NETWORK, charts=False, pins=("percent",))
def _network(result: NetworkLesson) -> Told:
    return Told(
        msg("One network learns the mean and the variance together"),
        msg(
            "The network has two outputs, and is trained to make the answers likely. A wide band "
            "is fined, and so is a miss outside a narrow one. Watch the {level:.0%} band tighten "
            "at night and stay wide in the rush hours. This variance is never negative.",
            level=result.settings.level,
        ),
        first=0,
        last=16,
        stride=4,
    )


@SCRIPT.scene("variance", _NETWORK, pins=("percent",))
def _coverage(result: NetworkLesson) -> Told:
    return Told(
        msg("A band is a promise: check it on held-out rows"),
        msg(
            "The band promises {level:.0%} and holds {share} of held-out rows. At the lower right "
            "the rows go from the calmest fifth to the noisiest. A band of one width, in grey, "
            "is too wide for the calm rows and too narrow for the noisy ones.",
            level=result.settings.level,
            share=result.epochs[-1].measured.share,
        ),
    )


@SCRIPT.scene(
    "variance", sample_with(variance=VarianceSettings(part="ask")), charts=False, pins=("greedy",)
)
def _asking(result: AskLesson) -> Told:
    own, other = map(with_spread, result.errors[-1])
    return Told(
        msg("The variance tells where to ask next"),
        msg(
            "Suppose that each answer costs money. We ask more often where the estimated variance "
            "is high, so the green dots gather in the rush hours. With {n} answers the miss is "
            "{own}, against {other} for asking at random.",
            n=result.sizes[-1],
            own=own,
            other=other,
        ),
        first=0,
        stride=2,
    )
