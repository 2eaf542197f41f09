"""All that the palette can find."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from app.help.contents import places, topics_of
from app.help.matching import Searchable
from app.help.menu_actions import menu_actions, plain
from app.help.navigation import go_to
from app.help.topics import source_of, title_of
from app.lectures.catalogue import BUILT_IN
from app.shell.actions import late
from app.shell.registry import TABS
from engine.core.language import language
from engine.core.messages import Message, msg, numeral

if TYPE_CHECKING:
    from app.shell.window import MainWindow

_PAGE, _LAB, _METHOD = msg("Page"), msg("Lab"), msg("Method")
_LESSON, _SCENE, _HELP = msg("Lesson"), msg("Scene"), msg("Help")


@dataclass(frozen=True)
class Command:
    title: str
    where: str
    tag: str  # its kind, or its keys
    words: Searchable
    run: Callable[[], object]
    is_action: bool = False
    is_enabled: bool = True


def commands(window: "MainWindow") -> list[Command]:
    lessons = list(_lessons(window))
    titles = {each.title for each in lessons}  # the Lessons menu has them too
    actions = (each for each in _actions(window) if each.title not in titles)
    return [
        *_scenes(window),
        *_pages(window),
        *_methods(window),
        *lessons,
        *actions,
        *_topics(window),
    ]


def _scenes(window: "MainWindow") -> Iterator[Command]:
    for number, scene in enumerate(window.lecturer.scenes):
        words = Searchable((scene.title,), _said(_SCENE), (scene.notes,))
        run = partial(window.lecturer.show_scene, number)
        yield Command(scene.title, numeral(number + 1), str(_SCENE), words, run)


def _pages(window: "MainWindow") -> Iterator[Command]:
    for place in places():
        kind, tab = _LAB if place.tab.name == "labs" else _PAGE, place.tab.title
        is_one_topic = all(each.topic == place.topic for each in place.methods)
        hints = (*_said(tab, kind), *(_titles(place.topic) if is_one_topic else ()))
        words = Searchable(_said(place.title, place.short_title), hints)
        yield Command(str(place.title), str(tab), str(kind), words, partial(go_to, window, place))


def _methods(window: "MainWindow") -> Iterator[Command]:
    for place in places():
        way = place.tab.title, place.short_title
        for method in place.methods:
            is_alone = [each.topic for each in place.methods].count(method.topic) == 1
            hints = (*_said(*way, _METHOD), *(_titles(method.topic) if is_alone else ()))
            yield Command(
                str(method.title),
                _path(*way),
                str(_METHOD),
                Searchable(_said(method.title), hints),
                partial(go_to, window, place, method),
            )


def _lessons(window: "MainWindow") -> Iterator[Command]:
    tabs = {tab.name: tab.title for tab in TABS}
    for each in BUILT_IN.values():
        words = Searchable(_said(each.title), (*_said(tabs[each.tab], _LESSON), each.name))
        run = partial(window.lecturer.open_built_in, each.name)
        yield Command(str(each.title), str(tabs[each.tab]), str(_LESSON), words, run)


def _topics(window: "MainWindow") -> Iterator[Command]:
    first_tabs = {topic: tab for tab in reversed(TABS) for topic in topics_of(tab)}
    for tab in TABS:
        for topic in (each for each in topics_of(tab) if first_tabs[each] is tab):
            texts = source_of(topic), source_of(topic, "en")
            words = Searchable(_titles(topic), _said(tab.title, _HELP), texts)
            run = late("app.help.viewer", "show_topic", window, tab.name, topic)
            yield Command(title_of(topic), str(tab.title), str(_HELP), words, run)


def _actions(window: "MainWindow") -> Iterator[Command]:
    # An action keeps only its translated text, and gettext has no public way back.
    catalogue = getattr(language().catalogue, "_catalog", {})
    english = {text: source for source, text in catalogue.items() if isinstance(source, str)}

    def said(text: str) -> tuple[str, str]:
        return plain(text), plain(english.get(text) or english.get(text.partition(":")[0], text))

    for each in menu_actions(window.menuBar()):
        hints = (*(words for menu in each.menus for words in said(menu)), *each.keys)
        yield Command(
            each.title,
            _path(*map(plain, each.menus)),
            each.keys[0] if each.keys else "",
            Searchable(said(each.action.text()), hints),
            each.action.trigger,
            is_action=True,
            is_enabled=each.is_enabled,
        )


def _said(*messages: Message) -> tuple[str, ...]:
    """In the language on show, and in English."""
    return tuple({text for each in messages for text in (str(each), each.template)})


def _titles(topic: str) -> tuple[str, str]:
    return title_of(topic), title_of(topic, "en")


def _path(*steps: object) -> str:
    return " › ".join(map(str, steps))
