"""The web target in Chromium."""
