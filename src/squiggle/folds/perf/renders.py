"""Renders by component, and which of them were wasted."""

import re
from functools import lru_cache

import msgspec

from squiggle.model.events import Rendered
from squiggle.model.rows import RenderRow


@lru_cache(maxsize=4096)
def _is_needless(cause: str) -> bool:
    """A new handler draws nothing new."""
    return cause == "parent" or re.match("prop on[A-Z]", cause) is not None


def wasted_of(rendered: Rendered) -> dict[str, int]:
    """The causes of its updates that had nothing new to draw."""
    causes = rendered.causes or {}
    if all(map(_is_needless, causes)):
        return causes
    # Causes are counted over all instances, so beside a real one only "parent" is known to stand alone.
    return {"parent": causes["parent"]} if "parent" in causes else {}


def wasted_count(rendered: Rendered, wasted: dict[str, int]) -> int:
    return rendered.updates if wasted is rendered.causes else wasted.get("parent", 0)


def render_rows(session: int, renders: list[Rendered], *, setup: int) -> list[RenderRow]:
    groups: dict[str, list[Rendered]] = {}
    for each in renders:
        # A snapshot lists what is mounted, with no counts.
        if each.mounts or each.updates:
            groups.setdefault(each.source or each.name, []).append(each)
    return [_total(session, group, setup) for group in groups.values()]


def _total(session: int, group: list[Rendered], setup: int) -> RenderRow:
    mounts = updates = wasted = 0
    ms = wasted_ms = 0.0
    causes: dict[str, int] = {}
    wasted_causes: dict[str, int] = {}
    for each in group:
        mounts += each.mounts
        updates += each.updates
        ms += each.ms or 0
        if each.causes:
            for cause, count in each.causes.items():
                causes[cause] = causes.get(cause, 0) + count
            if needless := wasted_of(each):
                count = wasted_count(each, needless)
                wasted += count
                wasted_ms += (each.ms or 0) * count / max(each.mounts + each.updates, 1)
                for cause, count in needless.items():
                    wasted_causes[cause] = wasted_causes.get(cause, 0) + count
    source = group[0].source
    return RenderRow(
        session,
        group[0].name,
        source,
        mounts,
        updates,
        # Causes are known only for the app's own components.
        wasted if source else None,
        round(ms, 2) if ms else None,
        round(wasted_ms, 2) if wasted_ms else None,
        _json(causes),
        _json(wasted_causes),
        setup,
    )


def _json(counts: dict[str, int]) -> str | None:
    return msgspec.json.encode(counts).decode() if counts else None
