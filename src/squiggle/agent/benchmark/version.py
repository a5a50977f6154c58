"""Which suite this is."""

# Raise it whenever a task, the grader or the example's behaviour changes: scores compare only within one.
SUITE_VERSION = "2"
