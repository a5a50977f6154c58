"""Runs a Maestro flow's JavaScript, in a process that can be killed."""
