import pytest
from PySide6.QtWidgets import QLabel

from app.widgets import quiz_switch
from app.widgets.player import Player
from engine.core.lesson import Chapter, OneStep
from engine.core.messages import msg
from engine.core.sources import Source
from tests.app.test_lectures import add_scene
from tests.app.user import SHIFT, lines


@pytest.fixture(autouse=True)
def switched_off_afterwards():
    yield
    quiz_switch.turn(False)


def options(user):
    return [each for each in user.page.player.quiz.card.options if each.isVisible()]


def place_of(user, is_right):
    return [each.is_right for each in user.page.player.quiz.question.options].index(is_right)


def test_merges_are_asked_by_clicker_keys_and_clicks(user):
    user.go_to("tokens")
    page, player = user.page, user.page.player
    card = player.quiz.card
    assert not card.isVisible()
    user.click(player.predict)
    user.key("Home")
    size = page.size()
    assert card.isVisible() and not options(user)

    user.key("PageDown")
    assert player.step == 0 and player.is_asking and "Which of these pairs" in card.words.text()
    assert all(each.endswith("?") for each in lines(page.records.steps))
    user.key("PageDown")
    (marked,) = [each for each in options(user) if each.sign]
    assert player.step == 1 and marked.title in user.caption and not card.score.text()

    user.key("PageDown")
    assert player.step == 1 and not lines(page.contest.list) and page.size() == size
    wrong = options(user)[place_of(user, False)]
    user.click(wrong)
    assert card.words.text().startswith("Not this time.") and wrong.sign == "close-thick"
    assert wrong.detail.endswith("times") and lines(page.contest.list)
    user.click(options(user)[place_of(user, True)])  # too late
    assert card.score.text() == "✓ 0 / 1"

    user.key("Space", settle=False)
    user.wait_for(lambda: not player.playing)
    user.key(str(1 + place_of(user, True)))
    assert card.words.text().startswith("Right!") and card.score.text() == "✓ 1 / 2"
    assert player.step == 3 and page.size() == size

    player.advance_to(10)  # as a lesson with a stride does
    assert (player.step, player.quiz.asked.step) == (9, 10)
    user.key("Left")
    assert player.step == 9 and not player.is_asking
    user.key("End")
    assert player.step == player.length - 1 and not player.is_asking

    user.bench.open_pasted(Source("tags.txt", b"<b>& <b>& <b>& <b> <i>x <i>x {a}"))
    user.settle()
    user.key("Home")
    user.press_button("Ask me")
    user.press_button("Show answer")
    assert "<" in "".join(each.title for each in options(user))
    assert all(
        each.textFormat() == each.textFormat().PlainText for each in card.findChildren(QLabel)
    )

    user.go_to("tokens", "apply")
    assert not user.page.player.predict.isVisible() and user.page.height() > size.height()
    user.go_to("tokens", "learn")
    user.key("Home")
    user.click(player.predict)
    assert not card.isVisible() and not lines(page.records.steps)[0].endswith("?")


def test_questions_keep_to_the_steps_of_a_scene(user):
    user.go_to("tokens")
    player, card = user.page.player, user.page.player.quiz.card
    user.click(player.predict)
    add_scene(user, "Still")
    add_scene(user, "Merges", first=2, last=6, stride=2)
    user.key("PageUp", SHIFT)
    assert "have no question" in card.words.text()
    assert not card.onward.isEnabled() and not card.hint.isVisible()
    user.key("PageDown")
    asked = []
    for _ in range(3):
        user.click(card.onward)
        asked.append(player.quiz.asked.step)
        user.click(card.onward)
    assert asked == [3, 5, 3]


def test_a_click_in_the_tree_answers_and_the_next_cut_is_not_told(user):
    user.go_to("trees")
    page, player = user.page, user.page.player
    user.key("Home")
    assert "weakest link" in user.caption
    user.click(player.predict)
    assert "weakest link" not in user.caption and "Next cut" not in page.why.formula.text()
    assert page.tree.scene.lit is None and page.tree.scene.weakness is None

    user.key("PageDown")
    node = player.quiz.question.options[place_of(user, True)].thing
    user.click(page.pins, page.pins.discs()[node].center())
    assert page.tree.scene.closed[node] and "Last cut" in page.why.formula.text()
    user.key("PageDown")
    node = player.quiz.question.options[place_of(user, False)].thing
    user.click(page.pins, page.tree.place_of(node))
    assert player.quiz.card.score.text() == "✓ 1 / 2"

    user.go_to("trees", "reduced")
    user.key("Home")
    user.key("PageDown")
    user.key("PageDown")
    assert [each.title for each in options(user)] == ["Cut them", "Keep them"]
    assert user.page.why.formula.text().endswith("?")
    user.key("3")
    assert user.page.player.quiz.is_open
    user.key("1")
    assert ("pruned" in user.caption) == (options(user)[0].sign == "check-bold")


def test_the_fate_of_a_window_is_kept_until_the_answer(detector):
    user, page = detector, detector.page
    user.click(page.player.predict)
    user.press_button("Ask me")
    assert "Stage 1 " in page.player.quiz.card.words.text()
    assert "predict" in page.inspector.verdict.text()
    user.click(page.view, page.view.to_screen().map(page.view.picture_rect.center()))
    assert page.player.quiz.is_open and page.player.quiz.offered.report is page.report
    user.key("1")
    assert "≥" in page.player.quiz.card.words.text() and "Stage 1 rejects" in user.caption

    user.go_to("detector", "sliding")
    page = user.page
    user.press_button("Ask me")
    window = page.report.window
    assert user.caption.endswith("is next.") and "predict" in page.inspector.verdict.text()
    assert page.why.formula.text().endswith("predict.")
    user.key("PageDown")
    assert page.report.window == window and page.inspector.verdict.text().startswith("This window")


def test_a_click_on_a_hypothesis_answers(user):
    user.go_to("labs")
    user.bench.turn_to("beam")
    user.settle()
    page = user.page
    user.click(page.player.predict)
    user.press_button("Ask me")
    assert "leads" not in user.caption
    chart, node = page.cards[0], page.player.quiz.question.options[place_of(user, False)].thing
    user.click(chart.shower, chart.shower.to_widget(*chart.panel.picks[node]))
    assert page.player.quiz.card.words.text().startswith("Not this time.")
    assert "0.40 × 0.90 = 0.36" in [each.detail for each in options(user)]


def test_a_bare_player_fits_a_long_caption(qtbot):
    player = Player()
    qtbot.addWidget(player)
    player.set_bare(True)
    player.resize(780, 50)
    player.show()
    height = player.caption.height()
    player.set_trace(OneStep(Chapter(msg("{words}", words="many words " * 25), (), ())))
    caption = player.caption
    assert not player.slider.isVisible() and caption.width() > 650
    assert caption.heightForWidth(caption.width()) <= caption.height() == height
