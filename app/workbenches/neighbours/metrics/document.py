"""What the Distances and Bend pages add to the tab's document and selection."""

from engine.core.parameters import Parameters


class MetricsDocument(Parameters):
    pass


class MetricsSelection(Parameters):
    pass
