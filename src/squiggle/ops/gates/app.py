"""`squiggle gate app`."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from squiggle.model.card import Card
from squiggle.model.errors import SquiggleError
from squiggle.model.gate import Compared, Outcome
from squiggle.ops.catalogue.gates import Gate, GateApp
from squiggle.ops.context import Context
from squiggle.project.app import Project
from squiggle.project.files import write_atomically
from squiggle.regress.gates.gate import bundle_bytes, compare_bundles, compare_cards
from squiggle.regress.gates.gate_summary import summary
from squiggle.regress.revisions.repository import Repository
from squiggle.regress.timing.noise import change_of_pace
from squiggle.store.cards import Cards
from squiggle.store.github import append_markdown

_USUAL_BASE = "origin/main"
_TIMED = ("droppedFrames", "settleMs", "flowMs")


@dataclass
class _Found:
    numbers: list[Compared] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    card: Card | None = None
    base: Card | None = None
    # The newest card is not of the commit that is checked out.
    stale: bool = False


async def gate_app(context: Context, given: GateApp) -> Gate:
    found = _Found()
    if given.bundle is not None:
        _compare_bundles(context, given.bundle, given.base_bundle, found)
    elif given.base_bundle is not None:
        raise SquiggleError("--base-bundle has nothing to be compared with.", "Give --bundle too.")
    if given.bundle is None or given.base is not None:
        await _compare_cards(context, context.project(given), given.base, found)

    numbers = sorted(found.numbers, key=lambda each: get_args(Outcome).index(each.outcome))
    status, headline = _verdict(numbers, found)
    markdown = summary(status, headline, numbers, found.notes)
    append_markdown(f"\n{markdown}", context.env)
    if given.markdown is not None:
        write_atomically(context.cwd / given.markdown, markdown.encode())
    return Gate(
        status=status,
        headline=headline,
        card=found.card.id if found.card else None,
        base_card=found.base.id if found.base else None,
        numbers=numbers,
        notes=found.notes,
        markdown=markdown,
    )


def _verdict(numbers: list[Compared], found: _Found) -> tuple[Literal["pass", "warn", "fail"], str]:
    if failed := sum(each.fails for each in numbers):
        return (
            "fail",
            "1 number is worse than it may be"
            if failed == 1
            else f"{failed} numbers are worse than they may be",
        )
    if all(each.base is None or each.now is None for each in numbers):
        return "warn", "Nothing to compare yet"
    if found.card and not found.card.green:
        return "warn", "No number is worse than it may be, but the newest card is not green"
    if found.stale:
        return "warn", "No number is worse than it may be, but this commit has no card"
    return "pass", "No number is worse than it may be"


def _compare_bundles(context: Context, folder: str, base_folder: str | None, found: _Found) -> None:
    size = bundle_bytes(context.cwd / folder, "--bundle")
    base = None if base_folder is None else bundle_bytes(context.cwd / base_folder, "--base-bundle")
    found.numbers.append(compare_bundles(base, size))
    if base is None:
        found.notes.append("No --base-bundle was given, so the bundle was only measured.")


async def _compare_cards(context: Context, project: Project, ref: str | None, found: _Found) -> None:
    head, fork = await _commits(context, project, ref)
    store = Cards(project.dir)
    if not (cards := store.read()):
        found.notes.append("No card has been recorded. Run `squiggle card`.")
        return
    *earlier, newest = cards
    if newest is None:
        raise SquiggleError(
            f"The last line of {store.path} is not a card.", "Run `squiggle card` to record a new one."
        )
    found.card = newest
    if head and newest.commit not in (head, None):
        found.stale = True
        found.notes.append(
            f"The newest card is of {newest.revision}, and not of the commit that is checked out."
        )
    green = [card for card in reversed(earlier) if card and card.green]
    alike = [card for card in green if (card.device, card.flags) == (newest.device, newest.flags)]
    if not alike:
        which = " with the same device and flags" if green else ""
        found.notes.append(f"No green card{which} comes before the newest.")
        return
    # A card with uncommitted changes is of the branch's work, whatever its commit.
    at_fork = next((card for card in alike if fork and card.commit == fork and not card.dirty), None)
    base = found.base = at_fork or alike[0]
    ref = ref or _USUAL_BASE
    if at_fork:
        found.notes.append(f"Compared with the card of {base.revision}, where this branch left {ref}.")
    else:
        why = f"No green card was recorded at {fork[:7]}," if fork else "Git cannot tell"
        found.notes.append(
            f"{why} where this branch left {ref}. "
            f"Compared with the previous green card instead, of {base.revision} at {base.recorded_at}."
        )
    numbers = compare_cards(base, newest)
    found.numbers += numbers
    pace = change_of_pace(base.machine_ms, newest.machine_ms) or 1
    if pace > 1 and any(each.outcome == "worse" and each.quantity in _TIMED for each in numbers):
        found.notes.append(
            f"The machine itself was {pace:.1f} times as slow for the newest card, which makes times and "
            "dropped frames worse too. Record it again when the machine is quiet."
        )


async def _commits(context: Context, project: Project, ref: str | None) -> tuple[str | None, str | None]:
    """HEAD, and where it left `ref`. Only a base that was asked for has to exist."""
    head = None
    try:
        repository = await Repository.around(project.root, context.env)
        head = await repository.resolve("HEAD")
        base = await repository.resolve(_USUAL_BASE if ref is None else ref)
    except SquiggleError:
        if ref is not None:
            raise
        return head, None
    try:
        return head, await repository.line("merge-base", head, base)
    except SquiggleError:
        return head, None
