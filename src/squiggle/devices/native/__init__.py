"""What the iOS and Android devices share."""
