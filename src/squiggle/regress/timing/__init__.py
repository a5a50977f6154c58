"""Timing runs, and telling a change from noise."""
