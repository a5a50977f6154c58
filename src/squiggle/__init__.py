"""Drive a React Native app from the inside."""

__version__ = "0.1.0"
