"""The journal: what agents did in the app, and how it went."""

from typing import Literal

from squiggle.model.base import Record
from squiggle.model.results import Healed, NearMatch, StepStatus
from squiggle.model.screen import Screen

JOURNAL_VERSION = 1

# "unverified": every step ran, and nothing said what success is. "error": it could not be tried.
Outcome = Literal["pass", "unverified", "escalated", "denied", "error"]
EscalationClass = Literal[
    "denied",
    "budget",
    "crash",
    "blocked",
    "ambiguous",
    "not-found",
    "not-ready",
    "unsettled",
    "expectation",
    "needs-agent",
    "other",
]


class Escalation(Record, kw_only=True, omit_defaults=True):
    """Why steps stopped, with what an agent needs to go on."""

    kind: EscalationClass
    step: str
    message: str
    route: str | None = None
    # Each reason for which the step waited, and each handler that was tried.
    tried: list[str] = []
    nearest: list[NearMatch] = []
    # The journal leaves it out, since the run's recording holds it.
    screen: Screen | None = None


class JournalStep(Record, kw_only=True, omit_defaults=True, gc=False):
    title: str
    status: StepStatus
    healed: Healed | None = None


class LearnedHandler(Record, kw_only=True):
    """In the flow language."""

    when: str
    do: list[str]


# It is in no cycle, and searching a long journal for some would take longer than reading it.
class JournalEntry(Record, kw_only=True, gc=False):
    """One call of an agent. Null is what was not reported or does not apply."""

    version: int = JOURNAL_VERSION
    # The journal fills in these two. Ids count from 1.
    id: int = 0
    at: str = ""
    # Entries of one session followed each other on one app, so that they can be replayed.
    session: str
    # "mcp", "intent", "branch" or "crawl".
    source: str
    # The tool's name, or the intent's.
    action: str
    reason: str | None = None
    outcome: Outcome
    message: str | None = None
    duration_ms: float | None = None
    run_id: str | None = None
    # Where the app was afterwards.
    route: str | None = None
    # Names that life of the app's JavaScript. An edit of its code between two entries begins another.
    epoch: str | None = None
    steps: list[JournalStep] = []
    # The steps that acted and passed, one line of the flow language each. Variables stand for secrets.
    replay: list[str] = []
    escalation: Escalation | None = None
    # An intent program as YAML, with variables for its secrets, and those of its handlers that fired.
    program: str | None = None
    handled: list[LearnedHandler] = []
    # The entry that a branch started from.
    parent: int | None = None
    tokens: int | None = None
    cost_usd: float | None = None

    def mocks(self, before: int | None = None) -> list[str]:
        return [line for line in self.replay[:before] if line.startswith("mock:")]
