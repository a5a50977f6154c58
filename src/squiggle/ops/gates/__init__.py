"""The commands that keep the app from getting worse."""
