"""What is on the device's screen beyond the app's own React views."""
