"""Intent programs."""
