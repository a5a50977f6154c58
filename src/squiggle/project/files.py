"""Reading and replacing users' files so that every byte we did not mean to change survives."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from squiggle.model.errors import SquiggleError

BOM = b"\xef\xbb\xbf"


class Splice(NamedTuple):
    """Put `text` in place of the bytes from `start` to `end`. Its line breaks are "\\n"."""

    start: int
    end: int
    text: str


def newline_of(source: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in source else b"\n"


def splice(source: bytes, splices: Iterable[Splice]) -> bytes:
    """Apply splices that do not overlap, in the file's own line ending."""
    newline = newline_of(source)
    parts, done = [], 0
    for start, end, text in sorted(splices, key=lambda each: each[:2]):
        assert done <= start <= end, "splices overlap"
        parts += [source[done:start], text.encode().replace(b"\n", newline)]
        done = end
    return b"".join([*parts, source[done:]])


def append_lines(source: bytes, lines: Iterable[str]) -> bytes:
    unfinished = source.removeprefix(BOM) and not source.endswith(b"\n")
    text = ("\n" if unfinished else "") + "".join(f"{line}\n" for line in lines)
    return splice(source, [Splice(len(source), len(source), text)])


def without_lines(source: bytes, lines: list[str]) -> bytes:
    """Undo `append_lines`, wherever the lines now stand together."""
    block = rb"[ \t]*\r?\n".join(re.escape(line.encode()) for line in lines)
    return re.sub(rb"(?m)(?:^|(?<=^%b))%b[ \t]*(?:\r?\n|\Z)" % (BOM, block), b"", source)


def read_if_present(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise SquiggleError(
            f"Cannot read {path}: {error.strerror}.", "Check that it is a file that you may read."
        ) from error


def write_atomically(path: Path, content: bytes, *, mode: int = 0o666) -> None:
    """Replace the file, or the one it links to, whole or not at all. `mode` is for a new file."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        # Such as /dev/null or /dev/stdout, which must not become a file.
        if path.is_char_device() or path.is_fifo():
            path.write_bytes(content)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(path, error) from error


def unwritable(path: Path, error: OSError) -> SquiggleError:
    return SquiggleError(
        f"Cannot write {path}: {error.strerror}.", "Check the folder's permissions and the free space."
    )


def keep_out_of_git(folder: Path) -> None:
    """Whole or not at all, since a rule that a full disk cut short would never be written again."""
    if not (rules := folder / ".gitignore").exists():
        write_atomically(rules, b"*\n")
