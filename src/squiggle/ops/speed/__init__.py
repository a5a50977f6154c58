"""The commands that time a flow."""
