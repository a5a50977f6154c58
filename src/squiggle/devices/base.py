"""What the engine may ask of a device."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from squiggle.model.errors import SquiggleError
from squiggle.model.events import Platform, Point

Report = Callable[[str], None]
Build = Literal["development", "production"]


class Uplink(Struct, frozen=True):
    """Where an app's SDK dials: `ws://127.0.0.1:PORT/sdk`."""

    port: int
    token: str


class DeviceRequest(Struct, frozen=True, kw_only=True):
    kind: Platform
    build: Build = "development"
    headed: bool = False
    udid: str | None = None
    bundle_id: str | None = None
    # A built .app or .apk to install first.
    app: str | None = None
    # Tells apart the isolated browser contexts of a sharded suite.
    slot: int = 0


class Input(ABC):
    """Real input. Points are in the viewport, and the caller has checked that."""

    @abstractmethod
    async def tap(self, point: Point, *, count: int = 1, hold_ms: float = 0) -> None: ...

    @abstractmethod
    async def drag(self, start: Point, end: Point) -> None: ...

    @abstractmethod
    async def scroll(self, point: Point, by: Point) -> None:
        """Move the content under `point` so that its offset grows by `by`."""

    @abstractmethod
    async def insert_text(self, text: str) -> None:
        """Replace the focused input's selection in one change."""

    @abstractmethod
    async def press_key(self, key: str) -> None:
        """Press a named key (`Enter`), or the key of one character."""


class Device(ABC):
    platform: Platform
    # Unique on this machine for this project. The app is given it at launch and repeats it in `Hello`.
    id: str
    # None where the device has no real input; `input_remedy` then says how to get it.
    input: Input | None = None
    input_remedy: str = ""
    # Resolves, with the cause, when the device can no longer be used.
    lost: "asyncio.Future[SquiggleError]"

    @abstractmethod
    async def launch(self, report: Report, *, clear_state: bool = False) -> None:
        """Restart the app on the code that is on disk. It may return before the SDK has connected."""

    @abstractmethod
    async def refresh(self, report: Report) -> bool:
        """Start the app if it is not running, or reload it if its code is stale. Say whether it did."""

    @abstractmethod
    async def open_link(self, url: str) -> None:
        """Open a path or deep link from outside the app."""

    @abstractmethod
    async def screenshot(self) -> bytes:
        """The screen as a PNG. It returns or raises within seconds, even if the app is stuck."""

    @abstractmethod
    async def diagnose(self) -> str | None:
        """Why the app is silent, if the device can tell: a loop, a crash, an error while loading."""

    @abstractmethod
    async def close(self) -> None:
        """End all that was started for this device."""
