"""Intent programs, the journal and the deny rail."""

from typing import Annotated, Literal

from msgspec import Meta

from squiggle.model.agent import Escalation, JournalEntry, Outcome
from squiggle.model.agent_config import Allow, Deny
from squiggle.model.base import Record
from squiggle.model.errors import ExitCode
from squiggle.model.results import RunResult, Update
from squiggle.ops.catalogue.options import DeviceInput
from squiggle.ops.operation import Operation, ProjectInput, Verdict, argument, option

Variables = Annotated[list[str], option("Set a variable.", short="-e", metavar="NAME=VALUE")]
_Program = Annotated[str, argument("A name in .squiggle/intents/, or a YAML or JSON file in the project.")]
_Text = Annotated[str | None, option("The program itself, in place of a file.", metavar="SOURCE")]
_Session = Annotated[str | None, option("Only this session's entries.", metavar="ID")]


class AgentRunInput(DeviceInput, kw_only=True):
    env: Variables = []
    timeout: Annotated[
        str | None, option("Stop the whole command after this long, such as 90s.", metavar="TIME")
    ] = None


class JournalledInput(AgentRunInput, kw_only=True):
    reason: Annotated[str | None, option("Why, for the journal.", metavar="TEXT")] = None
    session: Annotated[str, option("The journal's session that this continues.", metavar="ID")] = "cli"
    tokens: Annotated[
        Annotated[int, Meta(ge=0, le=10**12)] | None, option("The tokens that this turn took.", metavar="N")
    ] = None
    cost_usd: Annotated[
        Annotated[float, Meta(ge=0, le=1e9)] | None, option("What this turn cost.", metavar="DOLLARS")
    ] = None


class RunIntent(JournalledInput, kw_only=True):
    """Run an intent program under the deny rail, starting wherever the app is.

    It passes only if its `expect` holds. What it cannot handle ends it with an escalation.

    Example: squiggle agent run add-a-mug --reason "check the new cart"
    """

    program: _Program = ""
    text: _Text = None


class IntentResult(Verdict, kw_only=True):
    intent: str
    status: Outcome
    escalation: Escalation | None = None
    # The `when` of each handler that fired, in order.
    handled: list[str] = []
    run: RunResult
    # Its id in the journal. Null for a replay, which is not journalled.
    entry: int | None = None

    def exit_code(self) -> ExitCode:
        if self.status == "pass":
            return ExitCode.OK
        return ExitCode.NEEDS_AGENT if self.run.status == "needs-agent" else ExitCode.FAILED


class ValidateIntent(ProjectInput, kw_only=True):
    """Check an intent program against the language and the deny rail, with no device.

    Example: squiggle agent validate add-a-mug
    """

    program: _Program = ""
    text: _Text = None
    env: Variables = []


class Remark(Record, kw_only=True):
    severity: Literal["error", "warning"]
    message: str
    remedy: str | None = None


class Validation(Record, kw_only=True):
    status: Literal["ok", "warn", "fail"]
    # Null if the program could not be read.
    intent: str | None
    remarks: list[Remark]


class Branch(JournalledInput, kw_only=True):
    """Return to a journal entry by replaying up to it, and try each program from there.

    With no program, the app is left at that entry. Secrets were not journalled, so give them with --env.

    Example: squiggle agent branch 1 with-promo without-promo --env PASSWORD=correct-horse
    """

    entry: Annotated[int, argument("An id that `agent journal` lists.")]
    programs: Annotated[list[str], argument("The programs to try.")] = []
    text: Annotated[list[str], option("A program itself, in place of a file.", metavar="SOURCE")] = []


class Branches(Verdict, kw_only=True):
    # "pass" if the entry was reached and, given programs, one of them passed.
    status: Literal["pass", "unverified", "fail"]
    entry: int
    replayed_steps: int
    # Why the entry could not be reached again.
    diverged: Escalation | None = None
    branches: list[IntentResult] = []

    def exit_code(self) -> ExitCode:
        return {"pass": ExitCode.OK, "unverified": ExitCode.NEEDS_AGENT}.get(self.status, ExitCode.FAILED)


class ShowJournal(ProjectInput, kw_only=True):
    """List what agents did in the app, why, and how it went.

    Example: squiggle agent journal --outcome escalated
    """

    entry: Annotated[int | None, argument("Show this one entry in full.")] = None
    limit: Annotated[int, Meta(ge=1), option("How many entries to list.", metavar="N")] = 20
    session: _Session = None
    outcome: Annotated[Outcome | None, option("Only the entries that ended so.")] = None


class JournalPage(Record, kw_only=True):
    # Oldest first.
    entries: list[JournalEntry]
    has_older: bool = False
    # Unreadable lines, as far back as the journal had to be read.
    damaged: int = 0
    in_full: bool = False


class WatchJournal(ProjectInput, kw_only=True):
    """Show each new entry of the journal as it is written, until Ctrl-C.

    Example: squiggle agent watch --events
    """

    session: _Session = None
    count: Annotated[
        Annotated[int, Meta(ge=1)] | None, option("End after this many entries.", metavar="N")
    ] = None


class Journalled(Update, tag="agent.entry", kw_only=True):
    entry: JournalEntry


class WatchedJournal(Record, kw_only=True):
    entries: int


class ShowStats(ProjectInput, kw_only=True):
    """Sum up the journal: turns, outcomes, heals, escalations and cost.

    Example: squiggle agent stats --since 7d
    """

    session: _Session = None
    since: Annotated[str | None, option("Only this long back, such as 24h.", metavar="TIME")] = None


class AgentStats(Record, kw_only=True):
    turns: int
    sessions: int
    steps: int
    outcomes: dict[str, int]
    # By class, most frequent first.
    escalations: dict[str, int]
    heals: int
    handled: int
    median_turn_ms: float | None
    # Sums over the turns that reported them, and how many did. Null if none did.
    tokens: int | None
    turns_with_tokens: int
    cost_usd: float | None
    turns_with_cost: int
    damaged: int


class ShowRail(ProjectInput, kw_only=True):
    """Show the deny rail and the budgets, which .squiggle/agent.jsonc sets.

    It exits 1 if something that it is asked about is denied.

    Example: squiggle agent config --control "Delete account"
    """

    control: Annotated[list[str], option("Ask about a control's text or id.", metavar="NAME")] = []
    route: Annotated[list[str], option("Ask about a route.", metavar="PATH")] = []
    link: Annotated[list[str], option("Ask about a link.", metavar="URL")] = []


class Ruling(Record, kw_only=True):
    subject: str
    # The rule that denies it. Null if none does.
    rule: str | None


class RailReport(Record, kw_only=True):
    status: Literal["ok", "denied"]
    file: str
    file_exists: bool
    # The words of each default that is in force, for controls and routes.
    defaults: dict[str, list[str]]
    default_links: list[str]
    deny: Deny
    allow: Allow
    budget_steps: int
    budget_seconds: float
    rulings: list[Ruling]


def _declare(leaf: str, given: type, result: type, run: str, view: str, **traits: bool) -> Operation:
    return Operation(
        name=f"agent {leaf}",
        input=given,
        result=result,
        run=f"squiggle.ops.agent.{run}",
        view=view,
        **traits,
    )


OPERATIONS = (
    _declare("run", RunIntent, IntentResult, "intents:run", "intents:show", live=True),
    _declare("validate", ValidateIntent, Validation, "validate:validate", "intents:show_validation"),
    _declare("branch", Branch, Branches, "replays:branch", "intents:show_branches", live=True),
    _declare("journal", ShowJournal, JournalPage, "journal:page", "journal:show"),
    _declare("watch", WatchJournal, WatchedJournal, "journal:watch", "journal:show_watched", streams=True),
    _declare("stats", ShowStats, AgentStats, "journal:stats", "journal:show_stats"),
    _declare("config", ShowRail, RailReport, "rail:report", "rail:show"),
)
