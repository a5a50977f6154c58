"""What a crawl reports."""

from typing import Literal

from squiggle.model.base import Record

Stop = Literal["finished", "steps", "time", "stuck"]
Unused = Literal["denied", "disabled", "like others", "no selector", "failed", "not reached"]


class CrawledControl(Record, kw_only=True):
    description: str
    source: str | None
    # How often it was pressed, or typed into.
    uses: int
    # Why that was never, and the rail's rule or the engine's message.
    unused: Unused | None = None
    detail: str | None = None


class Exit(Record, kw_only=True):
    to: str
    by: str


class CrawledScreen(Record, kw_only=True):
    route: str
    # When it was first reached, counted from the app's first screen.
    step: int
    ms: float
    controls: list[CrawledControl]
    exits: list[Exit]


class WrittenFlow(Record, kw_only=True):
    # Relative to the app's folder.
    file: str
    steps: list[str]
    # The variables to give with --env.
    variables: list[str]
    # The file was replayed from a fresh launch, and did what it is for.
    verified: bool


class FoundCrash(Record, kw_only=True):
    message: str
    stack: str | None
    route: str | None
    step: int
    ms: float
    flow: WrittenFlow
    # The crash went away with each step and each detour that was left out in turn.
    shortest: bool


class Coverage(Record, kw_only=True):
    # Null for an app with no navigator.
    routes_known: int | None
    routes_reached: int
    controls_seen: int
    controls_used: int
    missed_routes: list[str]
    denied_routes: list[str]


class CrawlResult(Record, kw_only=True):
    run_id: str
    status: Literal["pass", "fail"]
    seed: int
    stopped: Stop
    # Of the exploring. Replays are counted apart.
    steps: int
    duration_ms: float
    replays: int
    replay_ms: float
    # A digest of the steps taken, which two crawls share if they did the same.
    path_digest: str
    coverage: Coverage
    screens: list[CrawledScreen]
    crashes: list[FoundCrash]
    flow_seed: WrittenFlow | None
    recording: str | None = None
    notes: list[str]
