"""Runs an operation's function on an event loop, under its time limit."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from inspect import iscoroutinefunction
from typing import Any

from squiggle.host.call import Call, resolve
from squiggle.model.results import Update
from squiggle.ops.context import Context


async def execute(call: Call, context: Context) -> Any:
    function = resolve(call.operation.run)
    limit = asyncio.timeout(call.remaining())
    try:
        async with limit:
            if iscoroutinefunction(function):
                return await function(context, call.given)
            return await _beside_the_loop(function, context, call)
    except Exception:
        # Whatever went wrong while it was being stopped, the cause is the limit.
        if limit.expired():
            raise call.timed_out() from None
        raise


async def _beside_the_loop(function: Callable[..., Any], context: Context, call: Call) -> Any:
    """A thread cannot be cancelled, so it is left behind, and it ends at its next update."""
    loop = asyncio.get_running_loop()
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()
    abandoned = threading.Event()

    def emit(update: Update) -> None:
        if abandoned.is_set():
            raise asyncio.CancelledError
        loop.call_soon_threadsafe(context.emit, update)

    def work() -> None:
        with suppress(asyncio.CancelledError):
            try:
                outcome.set_result(function(replace(context, emit=emit), call.given))
            except Exception as fault:
                outcome.set_exception(fault)

    threading.Thread(target=work, daemon=True).start()
    try:
        return await asyncio.wrap_future(outcome)
    finally:
        abandoned.set()
