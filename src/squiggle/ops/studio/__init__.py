"""What only Studio asks for."""
