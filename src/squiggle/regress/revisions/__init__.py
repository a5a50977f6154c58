"""Running a flow on other versions of the code."""
