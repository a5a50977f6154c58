"""What is learned from the journal."""

from typing import Literal

from squiggle.model.agent import JournalEntry
from squiggle.model.base import Record


class VerbParameter(Record, kw_only=True):
    name: str
    required: bool
    secret: bool
    # Null for a secret.
    default: str | None = None


class Verb(Record, kw_only=True):
    name: str
    file: str
    description: str | None = None
    parameters: list[VerbParameter] = []
    # The step that calls it from an intent program.
    call: str
    # Why the rail will probably stop it, or why it cannot be read.
    obstacle: str | None = None


class CorpusRecord(Record, kw_only=True):
    # 1 or 0, and null where nothing judged the turn.
    reward: int | None
    basis: str
    entry: JournalEntry


class Win(Record, kw_only=True):
    agent: str
    suite_version: str
    run_id: str
    passed: int
    baseline_run_id: str
    baseline_passed: int
    total: int


class Skill(Record, kw_only=True):
    name: str
    file: str
    # "edited": its text has changed since it was promoted, so it is not in use.
    state: Literal["proposed", "promoted", "edited", "revoked"]
    win: Win | None = None
    reason: str | None = None
