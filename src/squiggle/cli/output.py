"""Who gets which stream. With --json or --events, stdout is the payload's alone."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

import msgspec

from squiggle.cli.abilities import Abilities, abilities_of
from squiggle.cli.payload import to_json
from squiggle.cli.progress import ProgressLine
from squiggle.cli.shared import Shared
from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span
from squiggle.host.faults import encodable
from squiggle.model.errors import SquiggleError
from squiggle.model.results import Notice, Progress, Update


class Output:
    def __init__(self, shared: Mapping[str, Any], app_root: Callable[[], Path] = Path.cwd) -> None:
        self._flags = msgspec.convert(shared, Shared)
        self._machine = self._flags.json or self._flags.events
        for_stderr = self._abilities(sys.stderr)
        self._progress = ProgressLine(sys.stderr, for_stderr)
        self._stderr = Terminal(sys.stderr, for_stderr, progress=self._progress)
        human = sys.stderr if self._machine else sys.stdout
        self.terminal = Terminal(
            human,
            self._abilities(human),
            progress=self._progress,
            app_root=app_root,
            beside_payload=self._machine,
        )

    def update(self, update: Update) -> None:
        if self._flags.events:
            self._payload(update)
        if isinstance(update, Progress):
            self._progress.show(update.message)
        elif isinstance(update, Notice):
            self._stderr.status("info", update.message)

    def result(self, result: object) -> None:
        if self._flags.json:
            self._payload(result)

    def error(self, error: SquiggleError) -> None:
        # Either stream may be the very thing that failed.
        if self._machine:
            with suppress(OSError):
                self._payload(_error_payload(error, as_event=self._flags.events))
        with suppress(OSError):
            first, _, rest = error.message.partition("\n")
            self._stderr.status("fail", Span(first, "strong"))
            for text in filter(None, (rest, error.remedy)):
                self._stderr.block(text, prefix="  ")
            if error.code not in ("E_USAGE", "E_INTERRUPTED"):
                self._stderr.line(Span(f"  More: squiggle explain {error.code}", "dim"))

    def close(self) -> None:
        self._progress.clear()

    def _abilities(self, stream: TextIO) -> Abilities:
        return abilities_of(
            stream, os.environ, no_color=self._flags.no_color, no_unicode=self._flags.no_unicode
        )

    def _payload(self, value: object) -> None:
        if sys.stdout.isatty():
            self._progress.clear()
        sys.stdout.buffer.write(f"{to_json(value, indent=not self._flags.events)}\n".encode())
        sys.stdout.buffer.flush()


def _error_payload(error: SquiggleError, *, as_event: bool) -> dict[str, object]:
    details = {
        "code": error.code,
        "message": encodable(error.message),
        "remedy": error.remedy and encodable(error.remedy),
        "exitCode": error.exit_code,
    }
    return {"event" if as_event else "status": "error", "error": details}
