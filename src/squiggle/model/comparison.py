"""What comparing recordings reports."""

from typing import Literal

from squiggle.model.base import Record

Category = Literal["renders", "routes", "network", "spans", "actions", "store", "errors"]
# A component's mounts and updates are two numbers, so that a list filling up hides no wasted render.
Unit = Literal["count", "ms", "mounts", "updates"]


class Cause(Record, kw_only=True):
    """Why a component rendered more."""

    # "prop NAME", "state", "context", or "parent" where nothing of its own changed.
    cause: str
    more: float


class Difference(Record, kw_only=True):
    name: str
    unit: Unit
    before: float
    after: float
    delta: float
    source: str | None = None
    why: list[Cause] = []


class Outlier(Record, kw_only=True):
    category: Category
    name: str
    unit: Unit
    value: float
    min: float
    max: float
    median: float
    # How many runs the range covers.
    count: int
    # The furthest value that would have been inside, on the side where this one lies.
    limit: float
    source: str | None = None
    why: list[Cause] = []
