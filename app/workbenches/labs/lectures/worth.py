"""What a model is worth: in money, when things go wrong, and for the right question."""

from app.lectures.script import Script, Told
from app.workbenches.labs.document import sample_with
from engine.core.messages import msg
from engine.labs.worth.alerts_lesson import AlertsLesson
from engine.labs.worth.checklist import ChecklistLesson
from engine.labs.worth.churn_lesson import ChurnLesson
from engine.labs.worth.drawing import money, threshold_of
from engine.labs.worth.settings import WorthSettings

SCRIPT = Script()

_ALERTS, _CHURN = sample_with(), sample_with(worth=WorthSettings(part="churn"))


@SCRIPT.scene("worth", _ALERTS, charts=False, pins=("gain", "cost"))
def _threshold(result: AlertsLesson) -> Told:
    prices, planned = result.ledger.prices, result.ledger.scenarios["planned"]
    return Told(
        msg("The best threshold comes from the prices"),
        msg(
            "A fraud that is caught saves {gain:g}, and any check costs {cost:g}. So an alert "
            "pays once its chance exceeds the cost divided by the gain. Lower the threshold, and "
            "the profit peaks at {best:.2f}, where most alerts are false. What if checks cost "
            "double?",
            gain=prices.gain,
            cost=prices.cost,
            best=threshold_of(planned),
        ),
        first=0,
        last=-1 - len(result.ledger.scenarios),
        stride=2,
    )


@SCRIPT.scene("worth", _ALERTS, pins=("ignored",))
def _mishaps(result: AlertsLesson) -> Told:
    scenarios = result.ledger.scenarios
    planned, ignored, late = (
        money(scenarios[key].profits) for key in ("planned", "ignored", "late")
    )
    return Told(
        msg("The same model can lose money"),
        msg(
            "As planned, it makes {planned} on a thousand orders. If most alerts are ignored, the "
            "upkeep is still due: {ignored}. If its best column arrives after shipping, it makes "
            "{late}, and training again does not help. No accuracy figure shows this.",
            planned=planned,
            ignored=ignored,
            late=late,
        ),
        first=-len(scenarios),
        last=-2,
    )


@SCRIPT.scene("worth", _CHURN, charts=False)
def _wrong_question(result: ChurnLesson) -> Told:
    at_random, by_risk, _ = map(money, result.profits)
    return Told(
        msg("A good answer to the wrong question"),
        msg(
            "To keep customers, we predict who will leave and send those a coupon. The model is "
            "right about the orange ones: they have long been idle. But they have gone for good, "
            "so the coupons make {by_risk}, worse than the {at_random} of sending at random.",
            by_risk=by_risk,
            at_random=at_random,
        ),
        first=0,
        last=2,
    )


@SCRIPT.scene("worth", _CHURN, pins=("overlap",))
def _right_question(result: ChurnLesson) -> Told:
    return Told(
        msg("Ask whom the action will change"),
        msg(
            "A trial with random coupons lets us predict each customer’s risk with one and "
            "without. The difference is largest for the green ones, bargain hunters who are still "
            "about. As many coupons now make {profit}. When would both questions agree?",
            profit=money(result.profits[-1]),
        ),
        first=3,
    )


@SCRIPT.scene("worth", sample_with(worth=WorthSettings(part="checklist")))
def _checklist(result: ChecklistLesson) -> Told:
    return Told(
        msg("Agree on {n} points before you train anything", n=len(result.points)),
        msg(
            "Each point stands beside the held-out figure that depends on it. None of them is "
            "about the algorithm. Here nobody has agreed to check that the alerts are acted on, "
            "and we have seen what that can cost."
        ),
        first=0,
    )
