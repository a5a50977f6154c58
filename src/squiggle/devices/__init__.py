"""What the app runs on."""
