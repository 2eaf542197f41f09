"""The pages that this package adds to the tab."""

from app.workbenches.neighbours.metrics.bend_page import BendPage
from app.workbenches.neighbours.metrics.distances_page import DistancesPage

PAGES = (DistancesPage, BendPage)
