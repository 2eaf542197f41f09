"""Who will leave is not the same question as whom a coupon will keep."""

from collections.abc import Sequence

import numpy as np

from engine.core.layers import Dots, Layer, extent_of
from engine.core.messages import Message, joined, msg
from engine.labs.lab import LabLesson
from engine.labs.panels import Chart, Panel, Ranking, Row, View
from engine.labs.spelling import figure
from engine.labs.spread import verdict
from engine.labs.worth.drawing import curve_layers, heights, money, money_with_spread
from engine.labs.worth.profit import CASES, Prices, coupon_profit, expected_gain
from engine.labs.worth.questions import Question
from engine.labs.worth.scoring import Targets

SHARES = np.arange(101) / 100
WAYS = (
    (msg("At random"), "faint"),
    (msg("Likeliest to leave"), "rejected"),
    (msg("Likeliest kept"), "accepted"),
)
_MOST_DOTS = 900


class ChurnLesson(LabLesson):
    pseudocode = (
        (0, msg("trial: send coupons at random")),
        (0, msg("ask: who will leave?")),
        (1, msg("send coupons to those")),
        (0, msg("ask anew: whom will a coupon keep?")),
        (1, msg("send coupons to those")),
        (0, msg("compare the profits")),
    )

    def __init__(
        self,
        question: Question,
        runs: Sequence[Targets],
        prices: Prices,
        percent: int,
        is_simulated: bool,
    ) -> None:
        self.question, self.runs, self.prices = question, runs, prices
        self.percent, self.is_simulated = percent, is_simulated
        at_random = [
            CASES * SHARES * expected_gain(run.effects.mean(), prices.gain, prices.cost)
            for run in runs
        ]
        by_risk = [coupon_profit(run.risks, run.effects, SHARES, prices) for run in runs]
        by_uplift = [coupon_profit(run.uplifts, run.effects, SHARES, prices) for run in runs]
        self.curves = np.array([at_random, by_risk, by_uplift])  # way, seed, share
        self.profits = self.curves[:, :, percent]

    def __len__(self) -> int:
        return len(self.pseudocode)

    def view(self, step: int, picked: int | None) -> View:
        picked = picked if picked is not None and 0 <= picked < len(self.runs[0].rows) else None
        known = 1 + step // 2  # how many ways of sending have been tried
        rows = [
            Row(
                name,
                money_with_spread(profits) if way < known else "…",
                colour,
                is_muted=way >= known,
            )
            for way, ((name, colour), profits) in enumerate(zip(WAYS, self.profits, strict=True))
        ]
        charts: list[Panel] = [
            Ranking(msg("Profit per 1,000 customers"), rows),
            self.profit_chart(known),
        ]
        caption, formula = self._words(step)
        return View(caption, (step,), formula, self.map(step, picked), charts, self._notes(picked))

    def profit_chart(self, known: int = len(WAYS)) -> Chart:
        curves = [(*way, runs) for way, runs in zip(WAYS[:known], self.curves, strict=False)]
        layers = curve_layers(100 * SHARES, curves)
        bottom, top = heights(list(self.curves), *self.profits.mean(axis=1))
        for (_, colour), profits in zip(WAYS[:known], self.profits, strict=False):
            layers.append(Dots(np.array([[self.percent, profits.mean()]]), colour, 10))
        short = msg("random"), msg("leaving"), msg("retained")
        legend = [(colour, name) for (_, colour, _), name in zip(curves, short, strict=False)]
        title, across = msg("Profit as more get a coupon"), msg("Coupons for, %")
        return Chart(title, layers, (-2, 102, bottom, top), across, msg("Profit"), legend)

    def map(self, step: int, picked: int | None = None) -> Chart:
        """The simulation has two columns to draw; a table is drawn by the models' two answers."""
        run, table = self.runs[0], self.question.table
        axes: Sequence[object] = self.question.inputs
        if self.is_simulated:
            points = np.column_stack(
                [table.columns[name][run.rows] for name in self.question.inputs]
            )
        else:
            points = 100 * np.column_stack([run.risks, run.uplifts])
            axes = msg("Chance of leaving, %"), msg("Lowered by a coupon, points")
        count = round(self.percent / 100 * len(points))
        risky, kept = (
            np.argsort(-each, kind="stable").argsort() < count for each in (run.risks, run.uplifts)
        )
        if step == 0:
            left = table.is_yes(self.question.outcome, self.question.yes)[run.rows] == 1
            groups = [(~left, "faint", msg("stayed")), (left, "candidate", msg("left"))]
        else:
            kept &= step >= 3
            groups = [
                (~risky & ~kept, "faint", msg("no coupon")),
                (risky & ~kept, "rejected", msg("likeliest to leave")),
            ]
            if step >= 3:
                groups += [
                    (kept & ~risky, "accepted", msg("likeliest kept")),
                    (kept & risky, "gap", msg("both")),
                ]
        shown = points[:_MOST_DOTS]
        layers: list[Layer] = [
            Dots(shown[own[:_MOST_DOTS]], colour, 7, 0.85) for own, colour, _ in groups
        ]
        if picked is not None:
            layers.append(Dots(points[[picked]], "chosen", 15, hollow=True))
        title = (
            msg("Simulated customers, held out") if self.is_simulated else msg("Held-out customers")
        )
        legend = [(colour, name) for _, colour, name in groups]
        return Chart(title, layers, extent_of(shown), axes[0], axes[1], legend, picks=shown)

    def conclusion(self) -> Message:
        return msg(
            "Coupons for the likeliest kept make {kept}, "
            "and for the likeliest to leave {risky}: {verdict}.",
            kept=money(self.profits[2]),
            risky=money(self.profits[1]),
            verdict={
                1: msg("the new question wins"),
                0: msg("no clear difference"),
                -1: msg("the old question wins"),
            }[verdict(self.profits[2] - self.profits[1])],
        )

    def _words(self, step: int) -> tuple[Message, tuple[Message, ...]]:
        prices, way = self.prices, min((step + 1) // 2, 2)
        # The share of those who get a coupon whom it keeps, back from the profit.
        p = (self.profits[way].mean() / (CASES * self.percent / 100) + prices.cost) / prices.gain
        gain = msg(
            "p·g − c = {p:z.3f} × {g:,.10g} − {c:,.10g} = {each}",
            p=p,
            g=prices.gain,
            c=prices.cost,
            each=figure(expected_gain(p, prices.gain, prices.cost), "z,.1f"),
        )
        formula = gain, msg("p is the share whom the coupon keeps")
        if step == 5:
            lead = money_with_spread(self.profits[2] - self.profits[1])
            return self.conclusion(), (gain, msg("the new question’s lead: {lead}", lead=lead))
        if step % 2 == 0:
            caption = msg(
                "{way}: coupons for {share}% keep {p:z.0%} of those who get one, "
                "for a profit of {profit}.",
                way=WAYS[way][0],
                share=self.percent,
                p=p,
                profit=money_with_spread(self.profits[way]),
            )
            return caption, formula
        risk, uplift = self._predicted(by_uplift=step == 3)
        if step == 1:
            caption = msg(
                "A first model finds the {share}% likeliest to leave, "
                "and gives them a chance of {risk:.0%}.",
                share=self.percent,
                risk=risk,
            )
            return caption, (msg("risk = P(leave | no coupon) = {risk:.2f}", risk=risk),)
        caption = msg(
            "A second model adds the coupon: for the {share}% it helps most, "
            "{risk:.0%} would become {rest:.0%}.",
            share=self.percent,
            risk=risk,
            rest=risk - uplift,
        )
        difference = msg(
            "= {risk:.2f} − {rest:.2f} = {uplift:.2f}", risk=risk, rest=risk - uplift, uplift=uplift
        )
        return caption, (msg("uplift = risk − P(leave | coupon)"), difference)

    def _predicted(self, by_uplift: bool) -> tuple[float, float]:
        """The mean risk and uplift of those who would get a coupon."""
        means = []
        for run in self.runs:
            order = np.argsort(-(run.uplifts if by_uplift else run.risks), kind="stable")
            chosen = order[: max(round(self.percent / 100 * len(order)), 1)]
            means.append((run.risks[chosen].mean(), run.uplifts[chosen].mean()))
        risk, uplift = np.mean(means, axis=0)
        return float(risk), float(uplift)

    def _notes(self, picked: int | None) -> list[Message]:
        run, table = self.runs[0], self.question.table
        if picked is None:
            doubt = msg("This holds only if your coupons were sent at random.")
            return [*table.notes] if self.is_simulated else [*table.notes, doubt]
        risk, uplift = run.risks[picked], run.uplifts[picked]
        each = expected_gain(uplift, self.prices.gain, self.prices.cost)
        lines = [
            msg("Customer in row {n:,}", n=table.file_rows[run.rows[picked]]),
            msg("Chance of leaving: {risk:.0%}", risk=risk),
            msg("With a coupon: {risk:.0%}", risk=risk - uplift),
            msg("Expected gain of a coupon: {gain}", gain=money(each)),
        ]
        if self.is_simulated:
            lines.append(
                msg("True effect in the simulation: {n:.0f} points", n=100 * run.effects[picked])
            )
        return [joined(lines)]
