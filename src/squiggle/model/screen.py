"""A screen as a person or an agent reads it."""

from squiggle.model.base import Record


class ScreenItem(Record, kw_only=True, omit_defaults=True):
    depth: int
    # A role, or "text", "input", "button", "list" or "view".
    kind: str
    text: str | None = None
    value: str | None = None
    states: list[str] = []
    # In the flow language, ready to paste.
    selector: str | None = None
    source: str | None = None


class Screen(Record, kw_only=True):
    route: str | None
    path: str | None
    items: list[ScreenItem]
    # Texts and controls that are mounted but out of view.
    out_of_view: int
