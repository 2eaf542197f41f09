"""What the Search and Speed pages add to the tab's document and selection."""

from engine.core.parameters import Parameters


class SearchDocument(Parameters):
    pass


class SearchSelection(Parameters):
    pass
