"""Steps that act on points, on keys or on the device rather than on a control."""

from typing import Literal

from squiggle.model.events import Point, Rect
from squiggle.model.steps import Check, Direction, Grants, Selector, Step, Value

RandomKind = Literal["text", "number", "email", "name", "city", "country", "color"]


class Spot(Value, frozen=True, kw_only=True):
    """A place from the top left of a node or of the screen, in points or in percent of its size."""

    x: float
    y: float
    percent: bool = False

    def inside(self, rect: Rect) -> Point:
        left, top, width, height = rect
        if self.percent:
            return left + width * self.x / 100, top + height * self.y / 100
        return left + self.x, top + self.y


class TapAt(Step, frozen=True, kw_only=True):
    at: Spot | None = None
    on: Selector | None = None
    times: int = 1
    delay_ms: float = 100
    long: bool = False


class SwipeFrom(Step, frozen=True, kw_only=True):
    at: Spot | None = None
    on: Selector | None = None
    # On the screen. Exactly one of `to` and `direction` is given.
    to: Spot | None = None
    direction: Direction | None = None


class Erase(Step, frozen=True, kw_only=True):
    characters: int = 50


class TypeRandom(Step, frozen=True, kw_only=True):
    what: RandomKind = "text"
    length: int = 8


class Settle(Step, frozen=True, kw_only=True):
    pass


class PressButton(Step, frozen=True, kw_only=True):
    button: str


class Stop(Step, frozen=True, kw_only=True):
    pass


class ClearState(Step, frozen=True, kw_only=True):
    pass


class ClearKeychain(Step, frozen=True, kw_only=True):
    pass


class SetPermissions(Step, frozen=True, kw_only=True):
    grants: Grants


class SetLocation(Step, frozen=True, kw_only=True):
    latitude: float
    longitude: float


class Travel(Step, frozen=True, kw_only=True):
    # Latitudes and longitudes.
    points: tuple[Point, ...]
    # In metres a second.
    speed: float = 4


class SetOrientation(Step, frozen=True, kw_only=True):
    to: Literal["portrait", "landscapeLeft", "landscapeRight", "upsideDown"]


class SetAppearance(Step, frozen=True, kw_only=True):
    to: Literal["light", "dark", "toggle"]


class SetAirplaneMode(Step, frozen=True, kw_only=True):
    to: Literal["enabled", "disabled", "toggle"]


class AddMedia(Step, frozen=True, kw_only=True):
    files: tuple[str, ...]


class StartVideo(Step, frozen=True, kw_only=True):
    name: str


class StopVideo(Step, frozen=True, kw_only=True):
    pass


class AppearanceIs(Check, frozen=True, kw_only=True):
    appearance: Literal["light", "dark"]
