"""What each page of the Tables tab steps through, with the figures for its charts."""
