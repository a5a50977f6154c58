"""Pure: the flow language."""
