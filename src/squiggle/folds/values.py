"""Applying the changes of a store or a query to its last value."""

from collections.abc import Iterable
from typing import Any

from squiggle.model.events import Change


def changed(value: Any, changes: Iterable[Change]) -> Any:
    """The new value. Events share their values with it, so nothing is changed in place."""
    for change in changes:
        value = _with(value, change, 0)
    return value


def _with(value: Any, change: Change, depth: int) -> Any:
    if depth == len(change.path):
        return change.value
    key = change.path[depth]
    if isinstance(value, dict):
        if change.removed and depth == len(change.path) - 1:
            return {name: item for name, item in value.items() if name != key}
        return {**value, key: _with(value.get(key), change, depth + 1)}
    if isinstance(value, list) and key.isdecimal() and len(key) < 10 and (index := int(key)) < len(value):
        return [*value[:index], _with(value[index], change, depth + 1), *value[index + 1 :]]
    # It was too large to send, and stays unknown.
    return value
