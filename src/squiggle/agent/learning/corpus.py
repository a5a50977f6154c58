"""What the journal's entries add up to: the way back to one, the cases to replay, and rewards."""

from collections.abc import Iterable, Sequence

from squiggle.model.agent import JournalEntry
from squiggle.model.learning import CorpusRecord


def _restarts(line: str) -> bool:
    return line.partition(":")[0] == "launch" and "restart: false" not in line


def steps_up_to(entries: Sequence[JournalEntry], last: JournalEntry, *, inclusive: bool = True) -> list[str]:
    """The steps of its session since the app last started."""
    lines: list[str] = []
    epoch = None
    for entry in entries:
        if entry.session != last.session or entry.id > last.id:
            continue
        starts = [at for at, line in enumerate(entry.replay) if _restarts(line)]
        if not starts and entry.epoch and entry.epoch != epoch:
            lines = []
        epoch = entry.epoch or epoch
        if entry.id == last.id and not inclusive:
            break
        if starts:
            lines = [*entry.mocks(before=starts[-1]), *entry.replay[starts[-1] :]]
        else:
            lines += entry.replay
    return lines if any(map(_restarts, lines)) else ["launch", *lines]


def cases(entries: Iterable[JournalEntry]) -> list[JournalEntry]:
    """For each intent, the last run that passed, or else the last that was judged and did not."""
    chosen: dict[str, JournalEntry] = {}
    for entry in entries:
        judged = entry.program and entry.outcome in ("pass", "escalated") and "\nexpect:" in entry.program
        earlier = chosen.get(entry.action)
        if judged and (entry.outcome == "pass" or not earlier or earlier.outcome != "pass"):
            chosen[entry.action] = entry
    return list(chosen.values())


def rewarded(entry: JournalEntry) -> CorpusRecord:
    reward: int | None = None
    if entry.outcome == "pass" and entry.source in ("intent", "branch") and entry.program:
        reward, basis = 1, "the program's own expect held in the app"
        if entry.mocks():
            reward, basis = None, "its expect held, but on responses that the program had mocked"
    elif entry.outcome == "denied":
        reward, basis = 0, "the deny rail refused a step"
    elif entry.escalation and entry.escalation.kind == "crash":
        basis = "the app crashed, which does not judge the agent"
    elif entry.outcome == "escalated":
        reward, basis = 0, f"it escalated as {entry.escalation.kind if entry.escalation else 'other'}"
    elif entry.outcome == "error":
        basis = "it could not be carried out"
    else:
        basis = "no expect said what success is"
    return CorpusRecord(reward=reward, basis=basis, entry=entry)
