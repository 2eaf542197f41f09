"""The Labs tab."""

from app.workbenches.labs.bench import LabsBench

WORKBENCH = LabsBench
