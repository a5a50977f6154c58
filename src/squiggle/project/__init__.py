"""The user's app on disk: its config, its wiring and its Metro."""
