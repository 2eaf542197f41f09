"""The Tokens tab, with mouse and keys."""

import json

import pytest
import tokenizers
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.core.sources import Source
from engine.tokens import train
from engine.tokens.files import save_tokenizer
from tests.app.user import CTRL, lines
from tests.samples import english_words

PROSE = "Call me later, when the tide turns.\nThe boats are out and the nets are wet\n" * 3


@pytest.fixture
def tokens(user):
    user.go_to("tokens")
    return user


@pytest.fixture
def textbook(tokens):
    tokens.choose(tokens.bench.input_panel.texts, "Sample: low, lower, newest")
    return tokens


def chips(user):
    flow = user.page.text.flow if user.page.name == "learn" else user.page.flow
    return list(flow.chips.texts)


def click_chip(user, flow, text):
    flow.repaint()
    user.click(flow, flow.places[flow.chips.texts.index(text)].center())


def type_sentence(user, text):
    user.page.sentence.selectAll()
    QTest.keyClicks(user.page.sentence, text + "\r")
    user.settle()


def choose_method(user, title):
    user.choose(user.bench.forms["method"].methods, title)


def test_the_textbook_merges_fuse_the_chips_and_name_the_tie(textbook):
    textbook.key("Home")
    assert chips(textbook)[:4] == ["l", "o", "w", "▪"]
    textbook.key("Right")
    leaders = lines(textbook.page.contest.list)
    assert {each.split("  ")[0] for each in leaders[:3]} == {"e + s", "s + t", "t + ▪"}
    assert "wins the tie, 9" in leaders[0] and "tie, 9" in leaders[2] and "tie" not in leaders[3]
    textbook.click_item(textbook.page.records.steps, 2)
    assert textbook.page.player.step == 3 and chips(textbook).count("est▪") == 9


def test_a_token_shows_its_merges_and_its_places(textbook):
    page = textbook.page
    click_chip(textbook, page.text.flow, "newest▪")
    page.card.tree.repaint()
    shown = [node.shown for node in page.card.tree.nodes]
    assert shown[0] == "newest▪" and {"est▪", "n", "w"} <= set(shown)
    assert page.card.count.text() == "Used 6 times in the text"
    textbook.key("Home")
    assert "is not made until merge" in page.card.text.text()


def test_the_commonest_words_come_with_their_counts(textbook):
    textbook.choose(textbook.page.view, "Commonest words")
    assert chips(textbook)[:4] == ["newest▪", "×6", "low▪", "×5"]


def test_the_vocabulary_is_searched_and_the_curve_is_dragged(tokens):
    records, curve = tokens.page.records, tokens.page.curve
    tokens.click(records.tabs, records.tabs.tabRect(1).center())
    QTest.keyClicks(records.search, "IGH")
    found = lines(records.tokens)
    assert found and all("igh" in each for each in found)
    first = tokens.page.learning.sizes[0]
    tokens.drag(curve, curve.to_widget(first + 40, 2), curve.to_widget(first + 1, 2))
    assert tokens.page.player.step <= 2 and lines(records.tokens) == []


def test_typing_learns_at_once_and_undoes_as_one(tokens):
    editor = tokens.bench.input_panel.editor
    tokens.choose(tokens.bench.input_panel.texts, "Type my own")
    for words, wanted in (("abab abab", "abab▪"), (" <b>c <b>c", "<b>c▪")):
        QTest.keyClicks(editor, words)
        tokens.wait_for(lambda wanted=wanted: wanted in chips(tokens))
    tokens.key("Escape")
    tokens.key("Z", CTRL)
    assert editor.text.startswith("The keeper")


def test_apply_uses_the_vocabulary_of_the_step_and_shows_unknowns(textbook):
    textbook.click_item(textbook.page.records.steps, 2)
    textbook.go_to("tokens", "apply")
    type_sentence(textbook, "lowest z")
    assert chips(textbook) == ["l", "o", "w", "est▪", "z", "▪"]
    assert textbook.page.flow.chips.styles[4] == "unknown"
    slider = textbook.page.vocabulary
    textbook.drag(slider, slider.rect().center(), slider.rect().topRight())
    assert chips(textbook)[:2] == ["low", "est▪"]
    textbook.go_to("tokens", "learn")
    assert textbook.page.player.step == textbook.page.player.length - 1


def test_wordpiece_shrinks_its_prefix(textbook):
    choose_method(textbook, "WordPiece")
    textbook.go_to("tokens", "apply")
    type_sentence(textbook, "lowest")
    textbook.key("Home")
    tried = []
    while not tried or not textbook.page.word.step.found:
        textbook.key("Right")
        tried.append(textbook.page.word.step.trying[1])
    assert len(tried) > 1 and tried == sorted(tried, reverse=True)


def test_unigram_shows_losses_and_a_lattice(tokens):
    choose_method(tokens, "Unigram")
    tokens.key("Home")
    tokens.key("Right")
    losses = lines(tokens.page.contest.list)
    assert "removed" in losses[0] and "always kept" in losses[-1]
    tokens.go_to("tokens", "apply")
    type_sentence(tokens, "lighting")
    word = tokens.page.word.step
    shown = tokens.page.result.subject.tokenizer.shown
    assert [shown(edge.token) for edge in word.lattice.path] == chips(tokens)
    tokens.bench.open_pasted(Source("t.txt", english_words().encode()))
    tokens.bench.edit(
        None, method=tokens.bench.document.method.changed(settings={"vocab_size": 500})
    )
    tokens.settle()
    best = tokens.page.result.subject.differing[0][2]
    tokens.click_item(tokens.page.differing, 0)
    assert chips(tokens) == best
    tokens.bench.type_sentence("a" * 2000)  # as a click on a very long word does
    tokens.settle()
    assert len(tokens.page.sentence.text()) == 500


def test_compare_shows_what_only_bytes_can_spell(tokens):
    tokens.go_to("tokens", "compare")
    type_sentence(tokens, "light Z")
    page = tokens.page
    unknown = {
        name.text().lower(): "unknown" in flow.chips.styles
        for name, flow in zip(page.names[:6], page.flows, strict=False)
    }
    assert [name for name, lacks in unknown.items() if not lacks] == [
        name for name in unknown if "byte" in name
    ]
    assert len(lines(page.measures[0])) == 6


@pytest.mark.parametrize(("text", "tab"), [(PROSE, "tokens"), ("a;b\n1;x\n2;y\n", "tables")])
def test_a_txt_file_or_a_paste_lands_by_what_it_holds(user, tmp_path, text, tab):
    (tmp_path / "a.txt").write_text(text, "utf-16")
    user.drop(tmp_path / "a.txt")
    assert user.window.tab_name == tab
    user.window.show_tab("start")
    QApplication.clipboard().setText(text)
    user.key("V", CTRL)
    assert (user.window.tab_name, user.banner) == (tab, "")


def test_a_folder_in_an_old_encoding(user, tmp_path):
    folder = tmp_path / "book"
    folder.mkdir()
    for name in "12":
        (folder / f"{name}.txt").write_text(
            "Кошка читает книгу, кошки читают книги. " * 20, "cp1251"
        )
    user.drop(folder)
    assert chips(user)[0] == "Кошка▪"
    user.choose(user.bench.input_panel.encodings, "Western (cp1252)")
    assert chips(user)[0] == "Êîøêà▪"


def test_a_long_text_scrolls_to_a_place_of_a_token(tokens, tmp_path):
    (tmp_path / "a.txt").write_text(PROSE * 200 + "zebra zebra\n" + PROSE)
    tokens.drop(tmp_path / "a.txt")
    assert "zebra▪" not in chips(tokens)
    tokens.bench.select(token="zebra▪")
    tokens.settle()
    tokens.click_item(tokens.page.card.places, 0)
    assert chips(tokens)[0] == "zebra▪"


def test_the_export_of_a_step_gives_the_ids_on_show_and_opens_again(textbook, tmp_path):
    textbook.click_item(textbook.page.records.steps, 3)
    textbook.will_answer(path := tmp_path / "mine.json")
    textbook.menu(textbook.bench.panels.export_menu, "Tokenizer at step 5 as tokenizer.json…")
    textbook.wait_for(path.exists)
    textbook.go_to("tokens", "apply")
    theirs = tokenizers.Tokenizer.from_file(str(path))
    theirs = theirs.compile() if hasattr(theirs, "compile") else theirs
    ids = theirs.encode(textbook.page.sentence.text(), add_special_tokens=False).ids
    assert textbook.page.ids.text() == "Ids: " + ", ".join(map(str, ids))
    before = chips(textbook)
    textbook.drop(path)
    assert chips(textbook) == before
    textbook.go_to("tokens", "learn")
    assert textbook.page.player.length == 5


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", b""), ("a.txt", b"\x89PNG\0\0\1"), ("a.json", b"[1]")]
)
def test_a_bad_file_gets_a_message_and_the_work_stays(tokens, tmp_path, name, content):
    before = chips(tokens)
    (tmp_path / name).write_bytes(content)
    tokens.drop(tmp_path / name)
    assert tokens.window.banner.error is not None and chips(tokens) == before


@pytest.mark.parametrize("method", ["wordpiece", "unigram"])
def test_a_tokenizer_without_a_history_is_stepped_on_apply(tokens, tmp_path, method):
    save_tokenizer(train(PROSE, method).tokenizer, tmp_path / "a.json")
    tokens.drop(tmp_path / "a.json")
    assert tokens.page.player.length == 1
    tokens.go_to("tokens", "apply")
    assert tokens.page.player.length > 5 and not tokens.banner
    assert not tokens.bench.forms["method"].isVisible()


def test_the_ids_of_the_whole_text_are_saved(textbook, tmp_path):
    textbook.will_answer(path := tmp_path / "ids.json")
    textbook.menu(textbook.bench.panels.export_menu, "The whole text as ids (JSON)…")
    textbook.wait_for(path.exists)
    learning = textbook.page.learning
    assert learning.tokenizer.decode(json.loads(path.read_text())) == learning.text


def test_the_list_the_search_and_the_scrolling_are_saved_with_the_tab(tokens):
    records, text = tokens.page.records, tokens.page.text
    tokens.click(records.tabs, records.tabs.tabRect(1).center())
    QTest.keyClicks(records.search, "igh")
    text.bar.setValue(len("The keeper of the "))
    shown, state = (lines(records.tokens), chips(tokens)), tokens.bench.state()
    assert "".join(shown[1]).lstrip("␣").startswith("lighthouse")
    tokens.bench.restore()
    assert not records.tokens.isVisible() and chips(tokens)[0].startswith("T")
    tokens.bench.restore(state)
    assert records.tokens.isVisible() and (lines(records.tokens), chips(tokens)) == shown
