"""What a run asks before it acts, when its steps do not come from a person."""

import asyncio
import time
from collections.abc import Awaitable
from typing import TYPE_CHECKING, Protocol, TypeVar

from squiggle.folds.graph import Graph
from squiggle.model import wire
from squiggle.model.events import Node
from squiggle.model.steps import Step

if TYPE_CHECKING:
    from squiggle.engine.attempt import Attempt

T = TypeVar("T")


class Guard(Protocol):
    """Each method refuses by raising a fatal `StepFailed`."""

    def admit(self, step: Step) -> None:
        """Before any step at any depth, and before its expressions are evaluated."""

    def seconds_left(self, step: Step) -> float: ...

    def out_of_time(self) -> Exception: ...

    async def vet_action(
        self, attempt: "Attempt", action: wire.Action, aim: wire.Aim | None
    ) -> wire.Aim | None:
        """The aim to deliver with, which may hold more for the SDK to confirm."""

    def vet_native(self, node: Node, graph: Graph) -> None:
        """Before a touch on a view that only the accessibility tree shows."""

    def vet_dialog(self, message: str) -> None:
        """Before a browser's dialog is accepted."""

    def spend(self, step: Step, seconds: float) -> None: ...

    async def review(self, attempt: "Attempt", *, skipped: bool) -> None:
        """After a step that did not fail."""


async def guarded(guard: Guard, attempt: "Attempt", work: Awaitable[T], began: float) -> T:
    """A step's work, within the time that is left."""
    step, allowed = attempt.step, guard.seconds_left(attempt.step)
    limit = asyncio.timeout(allowed - (time.perf_counter() - began))
    try:
        async with limit:
            outcome = await work
    except TimeoutError:
        if limit.expired():
            raise guard.out_of_time() from None
        raise
    finally:
        guard.spend(step, time.perf_counter() - began)
    attempt.check_app()
    await guard.review(attempt, skipped=outcome is not None)
    return outcome
