"""perf.db, and keeping what feeds it within bounds."""
