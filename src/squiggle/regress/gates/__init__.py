"""Report cards, and how much worse they may get."""
