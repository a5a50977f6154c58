"""The app's socket, its live state and its recording."""
