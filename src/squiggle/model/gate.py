"""One number of the app, then and now."""

from typing import Literal

from squiggle.model.base import Record
from squiggle.model.card import Metric

# "lost": the base has it, and it should have been measured now but was not. That fails, as "worse" does.
# "new" and "gone" are numbers that only one side has.
Outcome = Literal["worse", "lost", "within", "better", "same", "new", "gone"]
Quantity = Metric | Literal["legibility", "flowMs", "bundleBytes"]


class Compared(Record, kw_only=True):
    # A screen, a flow or "iOS bundle".
    subject: str
    quantity: Quantity
    base: float | None
    now: float | None
    # How much worse it may get.
    allowed: float | None
    outcome: Outcome

    @property
    def fails(self) -> bool:
        return self.outcome in ("worse", "lost")
