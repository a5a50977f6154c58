"""Folds that turn a recording into the rows of perf.db, and those rows into figures."""
