"""Which function runs which step. Each module in `handlers/` registers its own."""

from collections.abc import Awaitable, Callable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from squiggle.engine import handlers
from squiggle.engine.attempt import Attempt
from squiggle.model.steps import Step

if TYPE_CHECKING:
    from squiggle.engine.runner import Level

S = TypeVar("S", bound=Step)
# A handler fails its step by raising StepFailed. One that had nothing to do says so.
Handler = Callable[[Attempt, S], Awaitable[Literal["skipped"] | None]]
# Runs the steps inside a step, and says whether they passed.
Control = Callable[["Level", S], Awaitable[bool]]

HANDLERS: dict[type[Step], Handler[Any]] = {}
CONTROLS: dict[type[Step], Control[Any]] = {}


def handles(kind: type[S]) -> Callable[[Handler[S]], Handler[S]]:
    return lambda handler: HANDLERS.setdefault(kind, handler)


def controls(kind: type[S]) -> Callable[[Control[S]], Control[S]]:
    return lambda control: CONTROLS.setdefault(kind, control)


@cache
def load_handlers() -> None:
    for module in iter_modules(handlers.__path__):
        import_module(f"{handlers.__name__}.{module.name}")
