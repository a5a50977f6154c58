"""The `product` commands."""
