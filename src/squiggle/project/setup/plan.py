"""The changes that an app needs, worked out before any is made."""

from dataclasses import dataclass, field
from pathlib import Path

from squiggle.model.errors import SquiggleError
from squiggle.project.files import BOM, read_if_present, write_atomically


@dataclass
class Edit:
    path: Path
    # None where the file is absent.
    before: bytes | None
    after: bytes | None
    reasons: list[str]

    def apply(self) -> None:
        if read_if_present(self.path) != self.before:
            raise SquiggleError(f"{self.path} changed while Squiggle was working.", "Run the command again.")
        _put(self.path, self.after)

    def undo(self) -> None:
        if read_if_present(self.path) != self.before:
            _put(self.path, self.before)


@dataclass
class Plan:
    root: Path
    edits: dict[Path, Edit] = field(default_factory=dict)
    # What a person has to do, where an edit would be a guess.
    instructions: list[str] = field(default_factory=list)

    def read(self, name: str | Path) -> bytes | None:
        """The file as the plan so far would leave it."""
        path = self.root / name
        return self.edits[path].after if path in self.edits else read_if_present(path)

    def write(self, name: str | Path, content: bytes | None, reason: str) -> None:
        """`None` deletes the file. Content that is already there is no edit."""
        path, current = self.root / name, self.read(name)
        if content != current:
            edit = self.edits.setdefault(path, Edit(path, current, content, []))
            edit.after = content
            edit.reasons.append(reason)

    def holds(self, name: str | Path, text: str) -> bool:
        """The file is this text, in whichever line ending git checked it out."""
        return (self.read(name) or b"").removeprefix(BOM).replace(b"\r\n", b"\n") == text.encode()

    def apply(self) -> None:
        """Make every edit, or none."""
        made = []
        try:
            for edit in self.edits.values():
                edit.apply()
                made.append(edit)
        except BaseException:
            for edit in reversed(made):
                edit.undo()
            raise


def _put(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
    else:
        write_atomically(path, content)
