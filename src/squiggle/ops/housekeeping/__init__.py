"""Looking after this copy of Squiggle: its licence, telemetry, updates and removal."""
