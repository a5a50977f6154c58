"""The base of every value that is stored or sent."""

from msgspec import Struct


class Record(Struct, rename="camel", kw_only=True):
    """A value whose JSON has camelCase keys."""
