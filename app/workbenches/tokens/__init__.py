"""The Tokens tab: how a vocabulary is learned, and how it is applied."""

from app.workbenches.tokens.bench import TokensBench

WORKBENCH = TokensBench
