"""JSON with comments and trailing commas. Every command reads some, so it goes through the C parser."""

import json
import re
from pathlib import Path
from typing import Any

from squiggle.model.errors import SquiggleError

MAX_BYTES = 1024 * 1024
MAX_DEPTH = 50

# An unclosed string or comment matches too, so that no text is scanned twice.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*(?s:.*?)\*/)|/\*(?s:.*)")
_PUNCTUATION = re.compile(rf"{_STRING}|(,(?=\s*+[\]}}]))|([\[{{])|([\]}}])")


def read_jsonc(path: Path, *, code: str = "E_CONFIG") -> Any:
    def refuse(problem: str, remedy: str, where: str = "") -> SquiggleError:
        return SquiggleError(f"{path}{where}: {problem}.", remedy, code=code)

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise refuse(f"the key {key!r} is given twice", "Keep one of them.")
            found[key] = value
        return found

    depth = 0

    def punctuate(token: re.Match[str]) -> str:
        nonlocal depth
        depth += bool(token[2]) - bool(token[3])
        if depth > MAX_DEPTH:
            raise refuse(f"nested more than {MAX_DEPTH} levels deep", "Flatten it.")
        return " " if token[1] else token[0]

    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise refuse("larger than the limit of 1 MB", "Check that this is the right file.")
        text = re.sub(r"\r\n?", "\n", raw.decode(json.detect_encoding(raw)))
        text = _PUNCTUATION.sub(punctuate, _COMMENT.sub(_blank_comment, text))
        value = json.loads(text, object_pairs_hook=unique) if text.strip() else {}
        json.dumps(value, ensure_ascii=False).encode()
        return value
    except UnicodeEncodeError as error:
        raise refuse("holds half of a character's \\u escape", "Write the character itself.") from error
    except OSError as error:
        raise refuse(str(error.strerror), "Check that it is a file that you may read.") from error
    except UnicodeDecodeError as error:
        raise refuse("not UTF-8 text", "Save it as UTF-8.") from error
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        raise refuse(
            problem[0].lower() + problem[1:],
            'Write JSON, with "straight double quotes". Comments and trailing commas are allowed.',
            f":{error.lineno}:{error.colno}",
        ) from error
    except ValueError as error:
        raise refuse("holds a number that is too long", "Shorten it.") from error


def _blank_comment(token: re.Match[str]) -> str:
    """Spaces keep the lines and columns of errors right."""
    return re.sub(r"[^\n]", " ", token[0]) if token[1] else token[0]
