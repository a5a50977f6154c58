"""`.squiggle/gate/app.jsonl`: a line for each report card, oldest first."""

import fcntl
import os
from contextlib import suppress
from pathlib import Path

import msgspec

from squiggle.model.card import Card
from squiggle.model.errors import SquiggleError
from squiggle.project.files import BOM, read_if_present

_decoder = msgspec.json.Decoder(Card)


class Cards:
    def __init__(self, squiggle_dir: Path) -> None:
        self.path = squiggle_dir / "gate" / "app.jsonl"

    def append(self, card: Card) -> None:
        try:
            if not self.path.parent.is_dir():
                self.path.parent.mkdir(exist_ok=True)
                # Times belong to one machine, and a tracked file would change with every branch.
                (self.path.parent / ".gitignore").write_text("*\n")
            with self.path.open("a+b") as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                size = file.seek(0, os.SEEK_END)
                unfinished = size and os.pread(file.fileno(), 1, size - 1) != b"\n"
                file.write((b"\n" if unfinished else b"") + msgspec.json.encode(card) + b"\n")
        except OSError as error:
            raise SquiggleError(
                f"Cannot write {self.path}: {error.strerror}.",
                "Check the folder's permissions and the free space.",
            ) from error

    def read(self) -> list[Card | None]:
        """Oldest first, with None for a line that is no card, such as one that a kill cut short."""
        cards: list[Card | None] = []
        for line in (read_if_present(self.path) or b"").removeprefix(BOM).splitlines():
            if line.strip():
                cards.append(None)
                with suppress(ValueError):
                    cards[-1] = _decoder.decode(line)
        return cards
