"""The findings, and the scores that they add up to."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from squiggle.model.legibility import Finding, FindingKind, Scores, ScreenScore

Place = tuple[str, int, int]

# Each control is worth this much, and so is each screen's being recognisable.
POINTS = 10
_COSTS: dict[FindingKind, int] = {
    "generated-text": 10,
    "no-selector": 6,
    "duplicate-handle": 6,
    "missing-role": 2,
    "small-target": 2,
}


@dataclass(eq=False)
class Entry:
    """Something that is scored."""

    place: Place
    # How many columns the tag's name ends after its start.
    width: int
    screens: set[str]
    is_control: bool
    findings: dict[FindingKind, Finding] = field(default_factory=dict)

    def note(self, kind: FindingKind, message: str, *, fix: str | None = None, live: bool = False) -> None:
        """The first of each kind stands."""
        file, line, column = self.place
        where = {"line": line, "column": column, "end_column": column + self.width}
        finding = Finding(kind=kind, file=file, message=message, fix=fix, live=live, **where)  # type: ignore[arg-type]
        self.findings.setdefault(kind, finding)

    @property
    def points(self) -> int:
        return max(POINTS - sum(_COSTS[kind] for kind in self.findings), 0)


@dataclass
class Sheet:
    # Each screen's file.
    screens: dict[str, str | None] = field(default_factory=dict)
    elements: dict[Place, Entry] = field(default_factory=dict)
    # For each screen, the entry for its being recognisable.
    anchors: dict[str, Entry] = field(default_factory=dict)
    live_screen: str | None = None

    def entry(self, place: Place, width: int, screens: Iterable[str], *, is_control: bool) -> Entry:
        entry = self.elements.setdefault(place, Entry(place, width, set(), is_control))
        entry.screens.update(screens)
        return entry

    def _entries(self) -> list[Entry]:
        return [*self.elements.values(), *self.anchors.values()]

    def findings(self) -> list[Finding]:
        found = []
        for entry in sorted(self._entries(), key=lambda each: each.place):
            for finding in entry.findings.values():
                finding.screens = sorted(entry.screens)
                found.append(finding)
        return found

    def scores(self) -> Scores:
        by_screen: dict[str, list[Entry]] = {name: [] for name in sorted(self.screens)}
        for entry in self._entries():
            for name in entry.screens:
                by_screen[name].append(entry)
        screens = [
            ScreenScore(
                screen=name,
                file=self.screens[name],
                score=_score(entries),
                controls=sum(each.is_control for each in entries),
                findings=sum(len(each.findings) for each in entries),
                live=name == self.live_screen,
            )
            for name, entries in by_screen.items()
            if entries
        ]
        return Scores(score=_score(self._entries()) if self._entries() else None, screens=screens)


def _score(entries: Collection[Entry]) -> int:
    """Rounded down, so that 100 means no finding."""
    return 100 * sum(each.points for each in entries) // (POINTS * len(entries))
