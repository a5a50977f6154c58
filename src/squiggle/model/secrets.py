"""The secrets that runs have typed, and the masks that the SDK leaves in their place."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote

from squiggle.model.wire import ELIDED, REDACTED

SHOWN = "‹secret›"
MASK = re.compile(r"‹secret (\d{1,6}):(\d{1,6})›")
# The SDK masks shorter secrets only where they stand alone.
_SHORTEST_INSIDE_WORDS = 4


class Secrets:
    """Lives in memory only. A recording is read with none, so its masks stay masks."""

    def __init__(self) -> None:
        self.texts: list[str] = []

    def add(self, texts: Iterable[str]) -> bool:
        """Say whether any was new."""
        new = [text for text in dict.fromkeys(texts) if text and text not in self.texts]
        self.texts += new
        return bool(new)

    def reveal(self, text: str) -> str:
        """The app's own text, for comparing. It must not be shown or stored."""
        return MASK.sub(self._revealed, text) if "‹" in text else text

    def _revealed(self, mask: re.Match[str]) -> str:
        index, length = int(mask[1]), int(mask[2])
        if index >= len(self.texts):
            return mask[0]
        # JavaScript counts UTF-16 units.
        return self.texts[index].encode("utf-16-le")[: 2 * length].decode("utf-16-le", "replace")

    def scrub(self, text: str) -> str:
        """For a message that may quote the flow or the app."""
        patterns = [
            re.escape(secret)
            if len(secret) >= _SHORTEST_INSIDE_WORDS
            else rf"(?<!\w){re.escape(secret)}(?!\w)"
            for secret in _spellings(tuple(self.texts))
            if secret in text
        ]
        if not patterns and "‹" not in text:
            return text
        return re.sub("|".join([MASK.pattern, SHOWN, *patterns]), SHOWN, text)


@lru_cache(maxsize=8)
def _spellings(texts: tuple[str, ...]) -> list[str]:
    return sorted({each for text in texts for each in _spellings_of(text)}, key=len, reverse=True)


def _spellings_of(text: str) -> set[str]:
    """As it is, and as a message may quote it: in YAML, in JSON or in a URL."""
    quoted = [json.dumps(text, ensure_ascii=ascii_only)[1:-1] for ascii_only in (True, False)]
    quoted += [each.replace("${", "\\${") for each in (text, *quoted)]
    return {text, *quoted, text.replace("'", "''"), quote(text, safe="", errors="replace")}


def is_masked(text: str) -> bool:
    """Whether a part of it is unknown."""
    return "‹" in text and (REDACTED in text or ELIDED in text or MASK.search(text) is not None)
