"""From what the window shows to a scene, and back."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt

from app.lectures.scene import MOST_SCENES, Lecture, Scene
from app.shell.tab_host import AnyBench
from app.shell.tasks import Task
from app.widgets.viewpoint import WHOLE, zoomable_views
from engine.core.messages import msg, tr

if TYPE_CHECKING:
    from app.shell.window import MainWindow

_THUMBNAIL = QSize(480, 300)


def add_moment(window: "MainWindow", in_place: bool = False) -> bool:
    """After the scene on show, or in its place with its words. Returns whether there was one."""
    bench, lecturer = window.bench, window.lecturer
    is_busy = bench is not None and bench.worker.progress is not None and not bench.is_live
    if bench is None or bench.page.result is None or bench.out_of_date or is_busy:
        window.banner.show_notice(msg("There is no finished picture on show to make a scene of."))
        return False
    if len(lecturer.scenes) == MOST_SCENES and not in_place:
        window.banner.show_error(msg("A lesson holds at most {n:,} scenes.", n=MOST_SCENES))
        return False
    scene, old = _captured(window, bench), lecturer.scene
    lecture, place = lecturer.lecture or Lecture(title=tr("My lesson")), lecturer.place
    if old is not None and in_place:
        keeps_steps = lecturer.is_on_scene and old.first <= scene.first <= old.last
        kept = ("title", "notes", *(("first", "last", "stride") if keeps_steps else ()))
        scene = scene.changed(**{name: getattr(old, name) for name in kept})
        lecture = lecture.spliced(place, place + 1, scene)
    else:
        lecturer.place = place = place + (old is not None)
        lecture = lecture.spliced(place, place, scene)
    hold_on_to(window, scene)
    lecturer.edit(lecture, msg("Add this moment"))
    return True


def _captured(window: "MainWindow", bench: AnyBench) -> Scene:
    page, look = bench.page, window.lecturer.look
    return Scene(
        tab=window.tab_name,
        page=page.name,
        document=bench.document_on_show(),
        selection=bench.selection.changed(),
        title=window.page_title,
        first=page.player.step,
        last=page.player.step,
        moment=page.player.step,
        length=page.player.length,
        zooms=tuple(view.viewpoint() for view in zoomable_views(page)),
        pins=look.pins.get((window.tab_name, page.name), ()),
        charts=not page.is_enlarged,
        why=look.why,
    )


def hold_on_to(window: "MainWindow", scene: Scene) -> None:
    """Keeps the result that is on show as the scene's, and a small picture of it."""
    bench = window.benches()[scene.tab]
    bench.shelf.keep_latest()
    picture = bench.page.grab().scaled(
        _THUMBNAIL, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    )
    picture.setDevicePixelRatio(1)
    window.lecturer.remember_picture(scene, picture)


def visit(window: "MainWindow", scene: Scene, step: int) -> Task:
    """Done in one turn if the scene's result was kept."""
    look = window.lecturer.look
    look.why, look.pins[scene.tab, scene.page] = scene.why, scene.pins

    def come_into_view() -> None:
        window.show_tab(scene.tab)
        window.lecturer.moved.emit()

    yield from pose(window.benches()[scene.tab], scene, step, come_into_view)


def pose(
    bench: AnyBench, scene: Scene, step: int, once_turned: Callable[[], None] = lambda: None
) -> Task:
    bench.bring_back(scene)
    page = bench.page
    page.enlarge(not scene.charts)
    once_turned()
    while bench.worker.progress is not None:
        yield
    if bench.page is not page or page.result is None or bench.document != scene.document:
        return  # it failed, or the user has gone on
    if bench.selection != scene.selection:  # a bench may drop it when a new result comes
        bench.select(**dict(scene.selection))
    page.player.go_to(step)
    for number, view in enumerate(zoomable_views(page)):
        view.look_from(scene.zooms[number] if number < len(scene.zooms) else WHOLE)
