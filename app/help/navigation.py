"""From what the window shows to a topic, and from a page or method back to the window."""

from functools import partial
from typing import TYPE_CHECKING

from app.help.contents import Method, Place, places
from app.shell.tab_host import AnyBench
from engine.core.messages import msg
from engine.core.methods import MethodChoice

if TYPE_CHECKING:
    from app.shell.window import MainWindow


def topic_on_show(window: "MainWindow") -> str | None:
    """None where no page is on show: on the Start tab, or in the gallery of labs."""
    bench = window.bench
    if bench is None or not bench.shows_a_page:
        return None
    here = window.tab_name, bench.page.name
    place = next(each for each in places() if (each.tab.name, each.page) == here)
    chosen = _method_on_show(bench, place)
    return next((each.topic for each in place.methods if each.name == chosen), place.topic)


def go_to(window: "MainWindow", place: Place, method: Method | None = None) -> None:
    window.show_tab(place.tab.name)
    window.hosts[place.tab.name].when_ready(partial(_turn, place, method))


def go_to_topic(window: "MainWindow", topic: str, tab: str) -> None:
    """To the first of the tab's pages and methods that it is about, unless one is on show."""
    if window.tab_name == tab and topic_on_show(window) == topic:
        return
    for place in (each for each in places() if each.tab.name == tab):
        method = next((each for each in place.methods if each.topic == topic), None)
        if method is not None or place.topic == topic:
            is_about_all = all(each.topic == topic for each in place.methods)
            go_to(window, place, None if is_about_all else method)
            return


def _method_on_show(bench: AnyBench, place: Place) -> str | None:
    page = bench.page
    if place.setting is None or page.settings_field is None:
        return None
    settings = getattr(bench.document, page.settings_field)
    return bench.imposed_method or str(getattr(settings, place.setting))


def _turn(place: Place, method: Method | None, bench: AnyBench) -> None:
    bench.turn_to(place.page)
    field = bench.page.settings_field
    if method is None or field is None or place.setting is None:
        return
    settings = getattr(bench.document, field)
    changes = bench.for_own_method()
    if getattr(settings, place.setting) != method.name:
        changes[field] = (
            settings.with_method(method.name)
            if isinstance(settings, MethodChoice)
            else settings.changed(**{place.setting: method.name})
        )
    if changes:
        bench.edit(msg("Method"), **changes)
