"""Intent programs, the journal, the rail, and what is learned from them."""
