"""The Train and Evaluate pages."""
