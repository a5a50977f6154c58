"""Runs operations, in the relay or in the calling process."""
