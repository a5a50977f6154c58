"""Exploring an app with no script, under the deny rail."""
