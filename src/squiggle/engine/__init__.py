"""Runs steps against a live app."""
