"""The Neighbours tab."""

from app.workbenches.neighbours.bench import NeighboursBench

WORKBENCH = NeighboursBench
