"""Keeping the app running between commands."""

from typing import Annotated

from squiggle.model.base import Record
from squiggle.ops.catalogue.options import DeviceInput
from squiggle.ops.operation import Operation, ProjectInput, option


class Up(DeviceInput, kw_only=True):
    """Start the app and keep it running, so that later commands begin at once.

    A background relay holds Metro, the device and the app's connection until `squiggle down`,
    or until it has been idle for an hour.

    Example: squiggle up --device web
    """

    timeout: Annotated[str | None, option("Give up after this long, such as 90s or 5m.", metavar="TIME")] = (
        None
    )


class Down(ProjectInput, kw_only=True):
    """Stop the relay and all that it started.

    A run in progress is cancelled.

    Example: squiggle down
    """


class DeviceFeature(Record, kw_only=True):
    name: str
    present: bool
    detail: str
    remedy: str | None


class Connected(Record, kw_only=True):
    device: str
    # Where the app is served, on a device that has such an address.
    url: str | None
    sdk: str | None
    route: str | None
    nodes: int
    # Null when the config turns the relay off, so that nothing stayed running.
    relay_pid: int | None
    # On a simulator these include "native agent", with the proof that it is in the app or why it is not.
    features: list[DeviceFeature]


class Stopped(Record, kw_only=True):
    was_running: bool


OPERATIONS = (
    Operation(
        name="up",
        input=Up,
        result=Connected,
        run="squiggle.ops.relay.up:up",
        view="relay:show_up",
        live=True,
        starts_relay=True,
    ),
    Operation(
        name="down", input=Down, result=Stopped, run="squiggle.ops.relay.down:down", view="relay:show_down"
    ),
)
