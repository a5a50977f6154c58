"""The operations that every surface offers."""
