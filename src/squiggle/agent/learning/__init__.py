"""What is learned from the journal."""
