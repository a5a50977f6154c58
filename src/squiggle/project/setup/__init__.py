"""Wiring Squiggle into an app: each step adds to a plan, which is shown or applied."""
