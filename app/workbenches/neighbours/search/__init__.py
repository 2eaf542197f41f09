"""The Search and Speed pages."""
