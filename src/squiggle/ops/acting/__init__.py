"""Using the running app a few steps at a time."""
