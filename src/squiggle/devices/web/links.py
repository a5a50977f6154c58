"""Deep links, as addresses of the web target."""

from urllib.parse import urlsplit


def link_path(link: str) -> str:
    """The path in the app of a path, a deep link (`shop://cart`) or a universal link."""
    parts = urlsplit(link)
    if parts.scheme in ("exp", "exps"):
        path = parts.path.removeprefix("/--")
    else:
        # In a deep link, what looks like a host is the first segment.
        path = parts.path if parts.scheme in ("http", "https") else parts.netloc + parts.path
    rest = (f"?{parts.query}" if parts.query else "") + (f"#{parts.fragment}" if parts.fragment else "")
    return "/" + path.lstrip("/") + rest
