"""The `benchmark` family."""
