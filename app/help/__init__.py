"""Help: a page on each method, the command palette, and the sheet of shortcuts."""
