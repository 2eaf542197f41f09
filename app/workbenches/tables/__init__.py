"""The Tables tab: open a spreadsheet, see what is odd, mend it and export it."""

from app.workbenches.tables.bench import TablesBench

WORKBENCH = TablesBench
