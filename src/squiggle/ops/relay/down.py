"""Stopping the relay."""

from squiggle.ops.catalogue.relay import Down, Stopped
from squiggle.ops.context import Context


def down(context: Context, given: Down) -> Stopped:
    return Stopped(was_running=context.stop_relay(context.project(given)))
