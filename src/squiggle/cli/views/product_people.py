"""`product releases`, `users`, `sessions`, `retention` and `funnel`."""

import json
import shlex

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, Text, count, duration
from squiggle.cli.views.product_parts import moment, name_of, percent, show_counted, show_list
from squiggle.model.product import FunnelInfo, FunnelRun, Funnels, Releases, Retention, Sessions, Users

_NO_USERS = "No user is known: call identify(id) from 'squiggle-rn' in the app, then `squiggle record NAME`."


def show_releases(terminal: Terminal, result: Releases) -> None:
    if not show_counted(terminal, result):
        return
    rows: list[list[Text]] = [
        [
            name_of(terminal, each.version or "unknown"),
            f"{each.sessions:,}",
            terminal.bar(each.sessions, result.counted.sessions, 12),
            f"{each.users:,}",
            percent(each.error_free_share),
            f"{each.dead_taps:,}",
            duration(each.median_ready_ms),
            moment(each.first_seen),
        ]
        for each in result.releases
    ]
    headers = ["version", "sessions", "", "users", "error-free", "dead taps", "ready", "first seen"]
    show_list(terminal, result, "releases", "Releases", rows, headers=headers, right={1, 3, 4, 5, 6})


def show_users(terminal: Terminal, result: Users) -> None:
    if not show_counted(terminal, result):
        return
    rows = [
        [
            name_of(terminal, each.user),
            f"{each.sessions:,}",
            moment(each.first_seen),
            moment(each.last_seen),
            name_of(terminal, None if each.traits is None else json.dumps(each.traits, ensure_ascii=False)),
        ]
        for each in result.users
    ]
    headers = ["user", "sessions", "first seen", "last seen", "traits"]
    show_list(terminal, result, "users", "Users", rows, headers=headers, right={1}, empty=_NO_USERS)
    if rows and result.anonymous_sessions:
        terminal.status("info", f"{count(result.anonymous_sessions, 'session')} had no user", indent=2)


def show_sessions(terminal: Terminal, result: Sessions) -> None:
    if not show_counted(terminal, result):
        return
    terminal.line()
    if not result.sessions:
        terminal.empty("None is that user's.", "squiggle product users")
    for each in result.sessions:
        facts = terminal.details(
            each.flow,
            each.user,
            duration(each.ms),
            count(each.taps, "tap"),
            count(each.errors, "error") if each.errors else None,
        )
        terminal.line(moment(each.started_at), "  ", Span(each.name, "strong"), "  ", facts)
        if each.screens:
            way = f" {terminal.mark('arrow').text} ".join(each.screens)
            terminal.line("  ", terminal.shorten(way, max(terminal.abilities.width - 2, 40)))
    if more := result.omitted.get("sessions"):
        terminal.truncated(f"{more:,} more", "Raise --limit to see them.")


def show_retention(terminal: Terminal, result: Retention) -> None:
    if not show_counted(terminal, result):
        return
    rows: list[list[Text]] = [
        [
            each.start,
            f"{each.users:,}",
            *("" if active is None else percent(active / each.users) for active in each.active[1:]),
            "",
        ]
        for each in result.cohorts
    ]
    later = result.overall[1:]
    if rows:
        shares = ("" if share is None else percent(share) for share in later)
        rows.append([Span("all", "strong"), "", *shares, terminal.sparkline(later)])
    headers = ["first seen", "users", *(f"{result.by} {number}" for number in range(1, len(later) + 1)), ""]
    title = f"Users who came back ({result.timezone} time)"
    empty = f"No user is new in the last {result.counted.since}." if result.counted.since else _NO_USERS
    right = range(1, len(headers) - 1)
    show_list(terminal, result, "cohorts", title, rows, headers=headers, right=right, empty=empty)


def show_funnels(terminal: Terminal, result: Funnels) -> None:
    if not result.funnels:
        terminal.empty("No funnel is defined.", "squiggle product funnel define NAME STEP STEP...")
    elif result.action == "delete":
        terminal.status("ok", f"Deleted {result.funnels[0].name}")
    else:
        arrow = f" {terminal.mark('arrow').text} "
        terminal.table(
            [
                [Span(each.name, "strong"), arrow.join(each.steps), _rules(terminal, each)]
                for each in result.funnels
            ],
            indent=0,
        )
        terminal.suggest(f"squiggle product funnel run {shlex.quote(result.funnels[0].name)}", indent=0)


def show_funnel_run(terminal: Terminal, result: FunnelRun) -> None:
    if not show_counted(terminal, result):
        return
    terminal.line()
    terminal.line(Span(result.funnel.name, "strong"), "  ", _rules(terminal, result.funnel))
    terminal.table(
        [
            [
                name_of(terminal, each.step),
                f"{each.count:,}",
                terminal.bar(each.count, result.steps[0].count),
                percent(each.share),
                percent(each.share_of_previous),
                duration(each.median_ms),
            ]
            for each in result.steps
        ],
        headers=["", f"{result.funnel.by}s", "", "of first", "of previous", "after"],
        right={1, 3, 4, 5},
    )
    for each in result.steps:
        if each.similar:
            terminal.status("warn", f"{each.step} never happened. Did you mean {' or '.join(each.similar)}?")
    if not result.steps[0].count:
        terminal.suggest("squiggle product usage")


def _rules(terminal: Terminal, funnel: FunnelInfo) -> Span:
    return terminal.details(f"by {funnel.by}", funnel.within and f"within {funnel.within}")
