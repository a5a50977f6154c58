"""A scored suite of journeys on the example app."""
