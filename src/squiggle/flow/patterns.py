"""Checking a user's regular expression before anything compiles it for use."""

import math
import re

MAX_LENGTH = 5000
# The `regex` package unrolls counted repeats, so nested counts multiply into memory.
MAX_UNROLLED = 100_000

_COUNT = re.compile(r"(\)?)\s*\{(\d{1,12})")


def pattern_fault(pattern: str) -> str | None:
    """What is wrong with a pattern, without quoting it."""
    import regex

    if len(pattern) > MAX_LENGTH:
        return f"it is longer than {MAX_LENGTH:,} characters"
    counts = [(bool(group), max(1, int(count))) for group, count in _COUNT.findall(pattern)]
    nested = math.prod(count for group, count in counts if group)
    if nested * (len(pattern) + sum(count for group, count in counts if not group)) > MAX_UNROLLED:
        return "its repeat counts are too large"
    try:
        regex.compile(pattern)
    except regex.error as error:
        return re.sub(r" ?('.*'|\\\S+)", "", str(error))
    except (RecursionError, ValueError, KeyError):
        return "it cannot be compiled"
    return None
