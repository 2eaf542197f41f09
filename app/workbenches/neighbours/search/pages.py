"""What the tab takes from this package."""

from app.workbenches.neighbours.search.search_page import SearchPage
from app.workbenches.neighbours.search.speed_page import SpeedPage, open_vectors

__all__ = ["PAGES", "open_vectors"]

PAGES = (SearchPage, SpeedPage)
