"""URL globs. `*` stands for any text, and all else is literal."""

import re
from fnmatch import fnmatchcase
from urllib.parse import unquote

_ORIGIN = re.compile(r"^[a-z][a-z0-9+.-]*://[^/?#]*", re.IGNORECASE)


def url_matches(glob: str, url: str) -> bool:
    """The glob may cover the path or the whole URL, with or without its query."""
    pattern = re.sub(r"[\[?]", r"[\g<0>]", glob)
    wholes = {url, url.partition("?")[0], unquote(url), unquote(url.partition("?")[0])}
    return any(fnmatchcase(each, pattern) for whole in wholes for each in (whole, _ORIGIN.sub("", whole)))
