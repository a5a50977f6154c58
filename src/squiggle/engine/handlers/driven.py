"""A run whose steps come one at a time, from a program."""

from collections.abc import Awaitable, Callable

from squiggle.engine.registry import controls
from squiggle.engine.runner import Level
from squiggle.model.steps import Launch


class Driven(Launch, frozen=True, kw_only=True):
    """It counts as a launch, since `drive` launches the app before the first step that needs it."""

    drive: Callable[[Level], Awaitable[bool]]


@controls(Driven)
async def hand_over(level: Level, step: Driven) -> bool:
    return await step.drive(level)
