"""Visits to screens: how long each took to be ready, how long it lasted, and whether it was a wrong turn."""

from squiggle.model.rows import RequestRow, RouteRow

# Work that starts later than this after the last did not follow from it.
_FOLLOWS_MS = 300
_LONGEST_BLOCK_MS = 10_000
_BACKTRACK_MS = 3000


class Load:
    """What one action set off: requests, the requests that their answers set off, and the redraw."""

    __slots__ = ("asked", "end", "launching", "open", "pending", "start", "undrawn")

    def __init__(self, at: float, *, launching: bool = False) -> None:
        self.start = self.end = at
        # No screen is up yet, so no pause ends it.
        self.launching = launching
        self.open = True
        self.undrawn = False
        self.pending: dict[int, RequestRow] = {}
        self.asked: set[str] = set()

    def goes_on_at(self, at: float) -> bool:
        return self.open and (self.launching or bool(self.pending) or at - self.end < _LONGEST_BLOCK_MS)


class Visits:
    def __init__(self, rows: list[RouteRow]) -> None:
        self.current: RouteRow | None = None
        self.screen: str | None = None
        self._rows = rows
        self._load: Load | None = None
        self._visit_load: Load | None = None
        self._loads: dict[int, Load] = {}
        self._actions = 0

    def launch(self, at: float, *, seen: bool) -> None:
        """An app's JavaScript began. Unless that was `seen`, its first screen was there already."""
        self.leave(at)
        self.screen = None
        self._loads.clear()
        self._load = Load(at, launching=True) if seen else None

    def act(self, at: float) -> None:
        self._actions += 1
        self._load = Load(at)

    def write(self) -> None:
        """Data changed. If an action did that, it was more than a way back."""
        self._actions += bool(self._actions)

    def idle(self, at: float) -> None:
        """The JavaScript thread was free at this time."""
        load = self._load
        if load and not load.launching and not load.pending and at - load.end > _FOLLOWS_MS:
            load.open = load.undrawn = False

    def request(self, number: int, row: RequestRow) -> None:
        load = self._load
        if row.method != "GET":
            self.write()
        # A second request to one endpoint is a poll or a retry.
        if load and row.endpoint not in load.asked and load.goes_on_at(row.at):
            load.asked.add(row.endpoint)
            load.pending[number] = row
            self._loads[number] = load

    def respond(self, number: int, at: float) -> None:
        if (load := self._loads.pop(number, None)) and load.pending.pop(number, None):
            load.end, load.undrawn = at, True

    def draw(self, at: float) -> None:
        load = self._load
        if load and load.undrawn and load.goes_on_at(at):
            load.end, load.undrawn = at, False

    def arrive(self, row: RouteRow) -> None:
        left = self.current
        if left and left.screen == row.screen and left.path == row.path:
            return
        self.leave(row.at)
        if left:
            row.previous = left.screen
            # The one action allowed is the one that went back.
            quick = left.ms < _BACKTRACK_MS and self._actions <= 1
            left.backtracked = int(quick and left.previous == row.screen != left.screen)
        if self._load and self._load.goes_on_at(row.at):
            self._load.end, self._load.launching = row.at, False
            # A screen's first requests leave just before its route is reported.
            for request in self._load.pending.values():
                request.screen = row.screen
        elif left or self._load:
            self._load = Load(row.at)
        self.current, self.screen, self._visit_load, self._actions = row, row.screen, self._load, 0
        self._rows.append(row)

    def leave(self, at: float) -> None:
        visit, load, self.current = self.current, self._visit_load, None
        if visit:
            visit.ms = round(max(at - visit.at, 0), 1)
            if load and not load.pending:
                visit.ready_ms = round(max(load.end - load.start, 0), 1)
