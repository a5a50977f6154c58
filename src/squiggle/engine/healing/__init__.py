"""Self-healing: remembering what actions act on, and mending a selector that an edit of the app broke."""
