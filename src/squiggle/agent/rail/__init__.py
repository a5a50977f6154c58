"""What agents may not do, and how that is enforced."""
