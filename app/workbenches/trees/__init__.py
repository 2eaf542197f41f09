"""The Trees tab: grow a decision tree, and prune it cut by cut."""

from app.workbenches.trees.bench import TreesBench

WORKBENCH = TreesBench
