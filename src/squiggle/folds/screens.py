"""Naming a screen, so that the ids in its path do not set it apart."""

from functools import lru_cache


@lru_cache(maxsize=4096)
def screen_of(name: str, path: str | None, stack: tuple[str, ...]) -> str:
    """The route's name, or for a file-based router, whose names are such as "index", its pattern."""
    if path is None:
        return name
    parts = [part for each in stack or (name,) for part in each.split("/") if not part.startswith("(")]
    if parts[-1:] == ["index"]:
        parts.pop()
    pattern = "/" + "/".join(parts)
    fixed, placeholder, _ = pattern.partition("[")
    return pattern if pattern == path or (placeholder and path.startswith(fixed)) else name
