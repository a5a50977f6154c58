"""The commands that read flows and run none."""
