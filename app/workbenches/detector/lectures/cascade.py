"""How a cascade finds faces: the windows, one window's features, the stages, and the limits."""

from app.lectures.script import Script, Told
from app.widgets.viewpoint import Viewpoint
from app.workbenches.detector.analysis import Analysis
from app.workbenches.detector.document import DetectorDocument
from app.workbenches.detector.training.examples import photos_to_test
from engine.core.messages import msg
from engine.vision.annotations import Box
from engine.vision.lookups import LookUpTrace
from engine.vision.report import WindowReport, report_window
from engine.vision.windows import Spot, box_at, most_telling_window, spot_of, window_at

SCRIPT = Script()

_WALL = DetectorDocument()
_FEW_STAGES = _WALL.changed(settings=_WALL.settings.changed(stages=10))
_THOROUGH = _WALL.changed(settings=_WALL.settings.changed(preset="thorough"))
_FACES = next(each.boxes or () for each in photos_to_test(_WALL) if each.source == _WALL.source)
_LEANING_FACE = _FACES[-1]
_CUP = 514.0, 354.0  # a point of the picture


def _centre(box: Box) -> tuple[float, float]:
    x, y, width, height = box
    return x + width / 2, y + height / 2


def _close_up(result: Analysis, factor: float, x: float, y: float) -> Viewpoint:
    height, width = result.detection.grey.shape
    return factor, x / width, y / height


def _surest_face(result: Analysis) -> WindowReport:
    return report_window(result.detection, most_telling_window(result.detection))


def _window_at(result: Analysis, x: float, y: float, width: int) -> WindowReport:
    scan = result.detection.scan
    return report_window(result.detection, window_at(scan, Spot(x, y, width / scan.cascade.width)))


def _faces_found(result: Analysis) -> int:
    return sum(box_at(result.detection, *_centre(face)) is not None for face in _FACES)


@SCRIPT.scene("stages", _WALL, charts=False)
def _problem(result: Analysis) -> Told:
    return Told(
        msg("To find a face, ask “is this a face?” everywhere"),
        msg(
            "The computer has only a grid of brightnesses, and knows neither where a face is nor "
            "how large. So it puts one yes-or-no question to {windows:,} small squares. Viola and "
            "Jones made that fast enough for video in 2001. Which face did it miss?",
            windows=result.detection.trace.funnel[0],
        ),
    )


@SCRIPT.scene("sliding", _WALL, charts=False)
def _sliding(result: Analysis) -> Told:
    face = _surest_face(result)
    level, stride = result.detection.scan.levels[face.level], 9
    return Told(
        msg("A window slides over the picture, row by row"),
        msg(
            "Each click moves the yellow window {stride} positions on. The trail shows how far "
            "earlier windows got in the test: the brighter, the further. Green frames "
            "passed it earlier. A window must sit squarely on a face, so this one size needs "
            "{windows:,} positions.",
            stride=stride,
            windows=level.windows,
        ),
        first=face.window - 4 * stride,
        last=face.window,
        stride=stride,
        zoom=_close_up(result, 1.7, face.box[0] - face.box[2], face.box[1]),
    )


@SCRIPT.scene("sliding", _WALL)
def _sizes(result: Analysis) -> Told:
    scan = result.detection.scan
    last = _window_at(result, *_centre(_FACES[0]), 3 * _FACES[0][2]).window
    stride = (last - _surest_face(result).window) // 3
    return Told(
        msg("For larger faces, shrink the picture and scan again"),
        msg(
            "The detector only ever sees {side}×{side} pixels. Each time the picture shrinks by "
            "{factor:g}, that window covers more of it: {sizes} sizes in all. The bars, on a log "
            "scale, show that the small windows are most of the work.",
            side=scan.cascade.width,
            factor=result.request.settings.scale_factor,
            sizes=len(scan.levels),
        ),
        first=last - 2 * stride,
        last=last,
        stride=stride,
    )


@SCRIPT.scene("features", _WALL)
def _features(result: Analysis) -> Told:
    face = _surest_face(result)
    nodes = face.cascade.stage_nodes(0)
    return Told(
        msg("A feature compares a light patch with a dark one"),
        msg(
            "Eyes are darker than cheeks, and than the bridge of the nose. Each such Haar feature "
            "is a poor judge, so it only casts a vote. The first stage adds up {count} votes: "
            "this face gets {total:.2f} where {needed:.2f} is needed, and goes on.",
            count=nodes.stop,
            total=face.sums[0],
            needed=face.thresholds[0],
        ),
        first=0,
        last=nodes.stop - 1,
    )


@SCRIPT.scene("integral", _WALL, charts=False)
def _integral(result: Analysis) -> Told:
    assert result.integral is not None
    trace = LookUpTrace(result.integral, result.integral.default_rectangle(result.detection.boxes))
    return Told(
        msg("Any rectangle’s sum takes just four numbers"),
        msg(
            "Features need sums of pixels, millions of them. So one pass stores, at each point, "
            "the sum of all above and left of it: the integral image. Then D − B − C + A replaces "
            "adding up {pixels:,} pixels. Drag a corner: a larger rectangle costs no more.",
            pixels=trace.pixels,
        ),
        first=0,
        zoom=_close_up(result, 1.4, 0, 0),
    )


@SCRIPT.scene("features", _WALL)
def _rejection(result: Analysis) -> Told:
    cup = _window_at(result, *_CUP, _surest_face(result).box[2])
    nodes = cup.cascade.stage_nodes(cup.stages_run - 1)
    return Told(
        msg("If a stage says no, the window is dropped at once"),
        msg(
            "Now the window is on the coffee cup, where light and dark fall in the wrong places. "
            "Its votes reach only {total:.2f} of the {needed:.2f} needed: the bars end below the "
            "line. It is dropped after {used} features, and the other {spared:,} are never "
            "computed.",
            total=cup.sums[cup.stages_run - 1],
            needed=cup.thresholds[cup.stages_run - 1],
            used=nodes.stop,
            spared=result.detection.trace.feature_count - nodes.stop,
        ),
        first=nodes.start,
        last=nodes.stop - 1,
        select={"spot": spot_of(result.detection.scan, cup.window)},
    )


@SCRIPT.scene("stages", _WALL, charts=False)
def _funnel(result: Analysis) -> Told:
    trace, stages = result.detection.trace, result.detection.scan.stage_count
    return Told(
        msg("Stage after stage, the crowd of windows melts away"),
        msg(
            "Blue windows are still alive, and orange ones have just been rejected. No stage is "
            "clever: each keeps nearly every face and drops a share of the rest. But the shares "
            "multiply, and {stages} stages leave {left:,} of {windows:,} windows.",
            stages=stages,
            left=trace.funnel[-1],
            windows=trace.funnel[0],
        ),
        first=trace.step_of_stage(1),
        last=trace.step_of_stage(stages),
        stride=3,
    )


@SCRIPT.scene("stages", _WALL)
def _effort(result: Analysis) -> Told:
    trace = result.detection.trace
    used, every = trace.features_per_window[-1], trace.feature_count
    return Told(
        msg("An average window costs {used:.0f} features of {all:,}", used=used, all=every),
        msg(
            "The brighter a place, the more stages its windows passed. The cheap stages come "
            "first, so the costly ones run only where something looks like a face. That saves "
            "{saved:.0%} of the work, and is the whole point of a cascade.",
            saved=trace.work_saved,
        ),
        select={"heat_on_picture": True},
    )


@SCRIPT.scene("stages", _WALL, charts=False, pins=("min_neighbors",))
def _groups(result: Analysis) -> Told:
    found = result.detection
    return Told(
        msg("A real face is found many times, a mistake only rarely"),
        msg(
            "Neighbouring windows see almost the same face, so they pass together: the largest "
            "group has {largest}. Chance hits stay nearly alone, and {dropped} such groups are "
            "dropped. The others are averaged into boxes. Lower the neighbours needed to 1, "
            "then to 0.",
            largest=found.groups.sizes.max(),
            dropped=len(found.groups.sizes) - len(found.boxes),
        ),
        first=found.trace.step_of_stage(found.scan.stage_count),
        last=-2,
    )


@SCRIPT.scene("stages", _FEW_STAGES, charts=False, pins=("stages",))
def _few_stages(result: Analysis) -> Told:
    found = result.detection
    return Told(
        msg("Without the late stages, faces are everywhere"),
        msg(
            "Cut short after {stages} stages, the cascade already rejects {rejected:.1%} of the "
            "windows. That sounds good, yet it draws {boxes} boxes around {faces} faces, because "
            "faces are so rare among windows. Add stages until the false boxes are gone.",
            stages=found.scan.stage_count,
            rejected=1 - found.trace.funnel[-1] / found.trace.funnel[0],
            boxes=len(found.boxes),
            faces=len(_FACES),
        ),
    )


@SCRIPT.scene("stages", _WALL, why=True, charts=False)
def _leaning(result: Analysis) -> Told:
    face = _window_at(result, *_centre(_LEANING_FACE), _LEANING_FACE[2])
    return Told(
        msg("It knows only what it was taught: upright faces"),
        msg(
            "The same astronaut is found in the large photo and missed here. Tilted, her eyes no "
            "longer lie under the dark rectangles, and stage {stage} rejects the window. No later "
            "stage can undo that. Drag the yellow window about: does any position pass?",
            stage=face.stages_run,
        ),
        select={"spot": spot_of(result.detection.scan, face.window)},
        zoom=_close_up(result, 3, *_centre(_LEANING_FACE)),
    )


@SCRIPT.scene("stages", _THOROUGH, charts=False, pins=("min_neighbors", "threshold_shift"))
def _trade(result: Analysis) -> Told:
    found = _faces_found(result)
    return Told(
        msg("Search harder: fewer misses, more false alarms"),
        msg(
            "Scanning turned copies too finds {found} of {faces} faces, and {false} false boxes "
            "with them. Can more neighbours remove those? Remember three ideas: cheap features "
            "from the integral image, weak votes added up, and stages that say no early.",
            found=found,
            faces=len(_FACES),
            false=len(result.detection.boxes) - found,
        ),
        first=-3,
    )
