"""What each page of the Trees tab steps through, with the figures for its charts."""
