"""The pages that this package adds to the tab."""

PAGES = ()
