"""The lesson on finding neighbours fast: exact trees, where they fail, and approximate indexes."""

from app.lectures.script import Script, Told
from app.workbenches.neighbours.document import NeighboursDocument, NeighboursSelection
from app.workbenches.neighbours.search.search_page import Indexed
from app.workbenches.neighbours.search.speed_page import Raced
from engine.core.messages import msg
from engine.neighbours.search.lessons.choices import IndexChoice
from engine.neighbours.search.lessons.plane_lesson import ABSENT, SearchLesson
from engine.tables.planes import ready_set

SCRIPT = Script()

# So few that the back row can tell a query's neighbours apart.
_RINGS = NeighboursDocument(points=ready_set("rings")[:160])
_FAR_FROM_THE_ENTRY = NeighboursSelection(query=(2.5, 3))  # so that the walk is a long one


def _with(method: str, **settings: int) -> NeighboursDocument:
    return _RINGS.changed(search_index=IndexChoice(method=method, settings=settings))


def _search(result: Indexed, query: tuple[float, float] | None = None) -> SearchLesson:
    return SearchLesson(result.built, query or result.built.usual_query, _RINGS.search_query.k)


@SCRIPT.scene("search", _with("brute"), charts=False)
def _brute_force(result: Indexed) -> Told:
    search = _search(result)
    return Told(
        msg("Brute force measures every point, every time"),
        msg(
            "We want the {k} points nearest to the star. The plain way measures all {n} "
            "distances; the dashed circle holds the best so far. It is always right, but a "
            "million points cost a million distances a query. Can we skip most of them?",
            k=search.k,
            n=search.measured[-1],
        ),
        first=1,
        stride=4,
    )


@SCRIPT.scene("search", _with("kd_tree"), charts=False, pins=("leaf_size",))
def _halving(result: Indexed) -> Told:
    levels = result.built.story.building_steps - 1
    return Told(
        msg("A KD-tree halves the points, again and again"),
        msg(
            "Do some work once, before any query. Cut each group at the median of its widest "
            "side. After {levels} levels there are {leaves} small leaves. Twice as many points "
            "would need just one more level.",
            levels=levels,
            leaves=2**levels,
        ),
        first=1,
        last=levels,
    )


@SCRIPT.scene("search", _with("kd_tree"), charts=False, why=True)
def _skipping(result: Indexed) -> Told:
    search = _search(result)
    first_leaf = next(visit for visit, count in enumerate(search.measured) if count)
    return Told(
        msg("A box beyond the circle is skipped whole"),
        msg(
            "Go down to the star’s own leaf: its points give a first circle. A box that lies "
            "outside the circle cannot hold a nearer point, so one check rules it all out. The "
            "answer is exact, and only {measured} of {n} points are measured.",
            measured=search.measured[-1],
            n=len(result.plane.drawn),
        ),
        first=search.step_of(first_leaf),
    )


@SCRIPT.scene("speed", _RINGS, selection=NeighboursSelection(speed_chart="decline"))
def _decline(result: Raced) -> Told:
    lesson = result.lesson
    dimensions, shares = lesson.decline.dimensions, lesson.decline.shares["kd_tree"]
    return Told(
        msg("In many dimensions, a tree skips nothing"),
        msg(
            "On a plane the KD-tree does {plane:.1%} of brute force’s work; in {many} dimensions, "
            "{there:.0%}. Distances grow alike, so the circle touches every box. Balls in place "
            "of boxes do no better. To be fast here, we must give up being exact.",
            plane=shares[dimensions.index(2)],
            many=dimensions[-1],
            there=shares[-1],
        ),
        first=lesson.step_of_dimension(2),
        last=lesson.step_of_dimension(dimensions[-1]),
        stride=2,
    )


@SCRIPT.scene("search", _with("ivf"), charts=False)
def _clusters(result: Indexed) -> Told:
    return Told(
        msg("Clusters: read only the nearest lists"),
        msg(
            "k-means moves the centres, and each keeps a list of its points. A query reads only "
            "the lists of its nearest centres: here {measured} points of {n}. Nothing proves that "
            "the other lists hold no neighbour. It is a bet, and this time it wins.",
            measured=_search(result).measured[-1],
            n=len(result.plane.drawn),
        ),
        first=0,
        stride=2,
    )


@SCRIPT.scene("search", _with("forest"), charts=False, pins=("effort",))
def _forest(result: Indexed) -> Told:
    search = _search(result)
    return Told(
        msg("An approximate search can miss a neighbour"),
        msg(
            "A forest cuts the same points by random planes, each tree in its own way. The query "
            "opens its own leaf in each, measures {measured} points and misses {missed} of {k}: "
            "the crosses. The share found is the recall. How many leaves find them all?",
            measured=search.measured[-1],
            missed=len(search.missed()),
            k=search.k,
        ),
        first=search.step_of(0),
    )


@SCRIPT.scene("search", _with("lsh"), charts=False, pins=("bits",))
def _hashing(result: Indexed) -> Told:
    return Told(
        msg("Hashing: near points tend to share a code"),
        msg(
            "Each random plane gives a point one bit: which side it is on. Equal codes share a "
            "bucket, and the query opens its own in each table. The planes do not balance the "
            "buckets, so it measures {measured} points. What do more planes gain, and risk?",
            measured=_search(result).measured[-1],
        ),
        first=0,
        stride=2,
    )


@SCRIPT.scene("search", _with("graph"), charts=False, pins=("links",))
def _linking(result: Indexed) -> Told:
    return Told(
        msg("A graph links each point to a few near ones"),
        msg(
            "The {n} points join in random order, and each links to near ones that came before. "
            "The first links are long, as there is nobody close yet. That early graph is kept as "
            "an upper layer: motorways above the streets.",
            n=len(result.plane.drawn),
        ),
        first=4,
        last=result.built.story.building_steps - 1,
        stride=4,
    )


def _landing(search: SearchLesson) -> int:
    """The step at which the walk comes down to the layer that has all the points."""
    steps = range(search.step_of(1), len(search))
    return next(step for step in steps if ABSENT not in search.frame(step).states)


@SCRIPT.scene("search", _with("graph"), selection=_FAR_FROM_THE_ENTRY, charts=False)
def _hopping(result: Indexed) -> Told:
    search = _search(result, _FAR_FROM_THE_ENTRY.query)
    return Told(
        msg("The walk begins with long hops"),
        msg(
            "The upper layer has only {n} points. Start at its entry, far from the star. Measure "
            "the points that it links to, and hop to the nearest of them. Repeat until no hop "
            "brings us closer.",
            n=(search.frame(search.step_of(1)).states != ABSENT).sum(),
        ),
        first=search.step_of(1),
        last=_landing(search) - 1,
    )


@SCRIPT.scene("search", _with("graph"), selection=_FAR_FROM_THE_ENTRY, charts=False, why=True)
def _walking(result: Indexed) -> Told:
    search = _search(result, _FAR_FROM_THE_ENTRY.query)
    return Told(
        msg("Then short steps gather the neighbours"),
        msg(
            "Go down to the layer with all the points. Keep a pool of the nearest so far, and try "
            "the links of each. The whole walk measures {measured} points and finds {found} of "
            "{k}. This is the idea of HNSW, which many vector databases use.",
            measured=search.measured[-1],
            found=search.k - len(search.missed()),
            k=search.k,
        ),
        first=_landing(search) + 1,
        stride=3,
    )


@SCRIPT.scene("speed", _RINGS, charts=False)
def _race(result: Raced) -> Told:
    lesson = result.lesson
    graph = lesson.good_trial("graph")
    return Told(
        msg("Recall has a price, and the graph pays least"),
        msg(
            "Now the methods race in {d} dimensions. Each curve is one method with ever more "
            "effort; the trees cost as much as brute force. The graph finds {recall:.0%} with "
            "{work:,.0f} distances in place of {all:,.0f}. The last few percent cost the most.",
            d=lesson.decline.own_columns,
            recall=graph.recall,
            work=graph.work,
            all=lesson.good_trial("brute").work,
        ),
        first=0,
        last=len(lesson.curves) - 1,
        select={"trial": ("graph", graph.effort)},
    )


@SCRIPT.scene("speed", _RINGS, selection=NeighboursSelection(speed_chart="stages"))
def _reranking(result: Raced) -> Told:
    own, k = result.lesson.reranking, result.lesson.k
    return Told(
        msg("Fetch fast, then rerank with care"),
        msg(
            "Nearest is not always best. So the graph fetches {n} candidates, and a model reorders "
            "just those: good matches in the first {k} rise from {before:.0%} to {after:.0%}. "
            "Remember: trees for few dimensions, a graph for many, and always measure the recall.",
            n=len(own.by_distance),
            k=k,
            before=own.by_distance[k - 1],
            after=own.by_model[k - 1],
        ),
        first=-3,
        stride=2,
    )
