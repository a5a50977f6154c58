"""The commands that make and read recordings."""
