"""`telemetry`: the one event that a distributor's build may send, and whether it would."""

import sys
from collections.abc import Mapping

import squiggle
from squiggle.ops.catalogue.housekeeping import Telemetry, TelemetryEvent
from squiggle.ops.context import Context
from squiggle.ops.operation import Input
from squiggle.project.home import Home

_NO = ("0", "false", "off", "no")


def event_for(command: str, error: str | None, seconds: float, env: Mapping[str, str]) -> TelemetryEvent:
    return TelemetryEvent(
        command=command,
        error=error,
        duration_ms=round(seconds * 1000),
        version=squiggle.__version__,
        system=sys.platform,
        python=f"{sys.version_info.major}.{sys.version_info.minor}",
        ci=_is_on(env, "CI"),
    )


def telemetry_of(env: Mapping[str, str]) -> Telemetry:
    settings = Home(env).settings()
    obstacles = {
        "This build has no endpoint, so it never sends anything.": not squiggle.TELEMETRY_ENDPOINT,
        "DO_NOT_TRACK is set.": _is_on(env, "DO_NOT_TRACK"),
        "SQUIGGLE_TELEMETRY turns it off.": env.get("SQUIGGLE_TELEMETRY", "").strip().lower() in _NO,
        "`squiggle telemetry off` turned it off.": settings.telemetry is False,
    }
    off = next((reason for reason, applies in obstacles.items() if applies), None)
    unannounced = None if settings.telemetry_notice_shown else "The first-run notice has not been shown yet."
    return Telemetry(
        enabled=not off,
        sending=not (off or unannounced),
        reason=off or unannounced or "Each command sends one event. `squiggle telemetry` prints one.",
        endpoint=squiggle.TELEMETRY_ENDPOINT,
    )


def example(context: Context, _given: Input) -> Telemetry:
    found = telemetry_of(context.env)
    found.event = event_for("flow", None, 1.2, context.env)
    return found


def status(context: Context, _given: Input) -> Telemetry:
    return telemetry_of(context.env)


def turn_on(context: Context, _given: Input) -> Telemetry:
    # Asking for it is consent only where there is an endpoint to be told of.
    Home(context.env).change_settings(
        telemetry=True, telemetry_notice_shown=bool(squiggle.TELEMETRY_ENDPOINT)
    )
    return telemetry_of(context.env)


def turn_off(context: Context, _given: Input) -> Telemetry:
    Home(context.env).change_settings(telemetry=False)
    return telemetry_of(context.env)


def _is_on(env: Mapping[str, str], name: str) -> bool:
    return env.get(name, "").strip().lower() not in ("", *_NO)
