"""Pure: what the event log adds up to."""
