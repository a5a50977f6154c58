"""How easily the app can be driven, read from its source and from its live graph."""
