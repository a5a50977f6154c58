"""Maestro files, translated node by node into our own language."""
