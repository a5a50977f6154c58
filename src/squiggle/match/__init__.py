"""Pure: selectors, visibility and asserts, for live apps and recordings alike."""
