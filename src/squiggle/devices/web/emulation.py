"""A phone's settings, as the browser imitates them."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from squiggle.devices.base import Appearance, Grant, Orientation
from squiggle.devices.web.cdp import Json, Session
from squiggle.model.errors import SquiggleError

_ORIENTATIONS: dict[Orientation, Json] = {
    "portrait": {"type": "portraitPrimary", "angle": 0},
    "landscapeLeft": {"type": "landscapePrimary", "angle": 90},
    "upsideDown": {"type": "portraitSecondary", "angle": 180},
    "landscapeRight": {"type": "landscapeSecondary", "angle": 270},
}
_PERMISSIONS = {
    "camera": "camera",
    "location": "geolocation",
    "microphone": "microphone",
    "notifications": "notifications",
}
_GRANTS: dict[Grant, str] = {"allow": "granted", "deny": "denied", "unset": "prompt"}


@dataclass
class Emulation:
    """Kept here, so that a page that takes another's place gets the same."""

    width: int
    height: int
    orientation: Orientation = "portrait"
    appearance: Appearance = "light"
    location: tuple[float, float] | None = None

    async def apply(self, page: Session) -> None:
        sideways = self.orientation.startswith("landscape")
        width, height = (self.height, self.width) if sideways else (self.width, self.height)
        sent = [
            page.send(
                "Emulation.setDeviceMetricsOverride",
                width=width,
                height=height,
                screenWidth=width,
                screenHeight=height,
                screenOrientation=_ORIENTATIONS[self.orientation],
                deviceScaleFactor=1,
                mobile=False,
            ),
            page.send(
                "Emulation.setEmulatedMedia",
                features=[{"name": "prefers-color-scheme", "value": self.appearance}],
            ),
        ]
        if self.location:
            latitude, longitude = self.location
            sent.append(
                page.send(
                    "Emulation.setGeolocationOverride", latitude=latitude, longitude=longitude, accuracy=5
                )
            )
        await asyncio.gather(*sent)


async def set_permissions(browser: Session, context: str, origin: str, grants: Mapping[str, Grant]) -> None:
    if unknown := sorted(grants.keys() - _PERMISSIONS.keys() - {"all"}):
        raise SquiggleError(
            f"The web device has no permission called {unknown[0]!r}.",
            f"It has {', '.join(_PERMISSIONS)}. For another, use --device ios or --device android.",
            code="E_UNSUPPORTED",
        )
    for name, in_browser in _PERMISSIONS.items():
        if grant := grants.get(name, grants.get("all")):
            await browser.send(
                "Browser.setPermission",
                permission={"name": in_browser},
                setting=_GRANTS[grant],
                origin=origin,
                browserContextId=context,
            )
