"""The SVD: what it is, and what its few large singular values are good for."""

from app.lectures.script import Script, Told
from app.workbenches.labs.document import sample_with
from engine.core.messages import msg
from engine.labs.spread import to_places
from engine.labs.svd.fit import FitLesson
from engine.labs.svd.matrix import MatrixLesson
from engine.labs.svd.pca import PcaLesson
from engine.labs.svd.photo import PhotoLesson
from engine.labs.svd.settings import SvdSettings

SCRIPT = Script()

_PHOTO = sample_with(svd=SvdSettings(rank=41))


@SCRIPT.scene("svd", sample_with(svd=SvdSettings(part="matrix")), charts=False, pins=("example",))
def _matrix(result: MatrixLesson) -> Told:
    return Told(
        msg("Every matrix rotates, stretches and rotates"),
        msg(
            "On the left, two perpendicular directions are turned onto the axes, stretched by the "
            "singular values {one:.2f} and {two:.2f}, and turned again. Eigenvectors, on the "
            "right, reach the same ellipse on a slant. Choose the quarter turn: which of the two "
            "still works?",
            one=result.stretch[0],
            two=result.stretch[1],
        ),
        first=0,
        stride=5,
    )


@SCRIPT.scene("svd", _PHOTO, charts=False, pins=("rank",))
def _photo(result: PhotoLesson) -> Told:
    return Told(
        msg("A photo is a sum of simple layers"),
        msg(
            "A photo is a matrix too. Each singular value brings one layer: a column times a row, "
            "which by itself is only a tartan. The largest come first, and {rank} layers give "
            "the picture on the left. At which rank do you first see a face?",
            rank=result.rank,
        ),
        first=0,
        stride=8,
    )


@SCRIPT.scene("svd", _PHOTO, pins=("rank",))
def _spectrum(result: PhotoLesson) -> Told:
    return Told(
        msg("A few singular values carry most of the picture"),
        msg(
            "Look at the lower left: the singular values fall steeply, even on a logarithmic "
            "scale. So the error drops fast, while storage grows in a straight line: "
            "{storage:.1%} of the numbers leave an error of {error:.1%}. No matrix of this rank "
            "comes closer.",
            storage=result.storage[result.rank - 1],
            error=result.errors[result.rank - 1],
        ),
    )


@SCRIPT.scene("svd", sample_with(svd=SvdSettings(part="pca")), charts=False, pins=("standardise",))
def _components(result: PcaLesson) -> Told:
    return Told(
        msg("The same idea draws a map of a table"),
        msg(
            "Each dot is a penguin with {n} measurements. The SVD of the centred table finds the "
            "directions of most variance, the principal components: the first holds {one:.0%} and "
            "the second {two:.0%}. It never saw the species, yet the green one stands apart.",
            n=len(result.names),
            one=result.shares[0],
            two=result.shares[1],
        ),
        first=0,
        last=2,
    )


@SCRIPT.scene(
    "svd", sample_with(svd=SvdSettings(part="fit", problem="ill")), charts=False, pins=("terms",)
)
def _rounding(result: FitLesson) -> Told:
    return Told(
        msg("Tiny singular values are where digits get lost"),
        msg(
            "Least squares on columns that are nearly alike; the rings are the true weights. "
            "Adding one singular direction at a time, the SVD gets {ours} digits right. The "
            "normal equations square the tiny singular values, and rounding leaves them {theirs}.",
            ours=to_places(result.ours, 1),
            theirs=to_places(result.theirs, 1),
        ),
        first=0,
        stride=4,
    )
