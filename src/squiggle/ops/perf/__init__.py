"""The `perf` commands that read perf.db, and `reproject`."""
