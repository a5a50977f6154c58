"""What Squiggle says about itself."""
