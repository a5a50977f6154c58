"""The environment variables that end up in an app's bundle."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

_READ_BY_CONFIG = re.compile(rb"""process\.env(?:\??\.|\[["'`])(\w+)""")
# Squiggle sets or removes these for Metro.
_OVERRIDDEN = {"CI", "NODE_ENV"}


def build_variables(root: Path, env: Mapping[str, str]) -> dict[str, str]:
    """Expo's public ones, and those that the app's `*.config.*` files name, such as APP_VARIANT."""
    named: set[str] = set()
    for config in root.glob("*.config.*"):
        with suppress(OSError):
            named.update(name.decode() for name in _READ_BY_CONFIG.findall(config.read_bytes()))
    named -= _OVERRIDDEN
    return {name: value for name, value in env.items() if name in named or name.startswith("EXPO_PUBLIC_")}
