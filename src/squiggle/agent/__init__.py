"""What lets an agent drive the app."""
