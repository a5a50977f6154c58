"""What Squiggle keeps on disk about runs."""
