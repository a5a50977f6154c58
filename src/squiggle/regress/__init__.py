"""Keeping the app from getting worse."""
