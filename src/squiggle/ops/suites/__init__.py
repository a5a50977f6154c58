"""The commands that run flows many times or many at a time."""
