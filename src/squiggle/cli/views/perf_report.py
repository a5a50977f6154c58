"""`perf report`, `snapshot` and `diff`."""

from itertools import groupby

from squiggle.cli.terminal import Mark, Terminal
from squiggle.cli.text import Span, Text, count, duration, megabytes
from squiggle.model.perf import Delta, Finding, Measure, Report, SessionInfo, Snapshot, Totals
from squiggle.ops.catalogue.perf import Compared

_FINDINGS = {
    "error": "Errors",
    "wasted-renders": "Wasted renders",
    "slow-screen": "Slow screens",
    "repeated-request": "Repeated requests",
    "long-frames": "Long frames",
}
_MEASURES = {"screens": "Time until ready", "renders": "Renders", "spans": "Spans"}
_STATES = {"live": "still recording", "cut": "cut short", "summary": "from its summary"}
_MOST_MEASURES = 5


def show_report(terminal: Terminal, result: Report) -> None:
    if result.session is None or result.totals is None:
        terminal.empty("Nothing has been recorded yet.", "squiggle flow FLOW")
        return
    _show_session(terminal, result.session)
    for kind, findings in groupby(result.findings, lambda each: each.kind):
        terminal.heading(_FINDINGS[kind])
        _show_findings(terminal, list(findings))
        if more := result.omitted.get(kind):
            terminal.truncated(f"{more:,} more", "Raise --limit to see them.")
    if not result.findings:
        terminal.line()
        if result.session.platform:
            terminal.status("ok", "Found nothing to fix")
        else:
            terminal.status("warn", "No app connected, so nothing was measured")
    for category, title in _MEASURES.items():
        _show_measures(terminal, title, [each for each in result.measures if each.category == category])
    terminal.line()
    terminal.line(_totals(terminal, result.totals))


def _show_session(terminal: Terminal, session: SessionInfo) -> None:
    facts = terminal.details(
        session.status,
        _STATES.get(session.state),
        duration(session.ms),
        session.platform,
        session.build,
        session.flags,
        session.name if session.flow else None,
    )
    terminal.line(Span(session.flow or session.name, "strong"), "  ", facts)


def _show_findings(terminal: Terminal, findings: list[Finding]) -> None:
    advised = set()
    for each in findings:
        name = Span(terminal.shorten(each.name, 200), "strong")
        terminal.status("warn", name, "  ", Span(each.source or "", "accent"), indent=2)
        cost = f" ({each.ms:,.1f} ms)" if each.kind == "wasted-renders" and each.ms else ""
        advice = "" if each.advice in advised else each.advice
        advised.add(each.advice)
        terminal.line("    ", each.detail, cost, "  ", Span(advice or "", "dim"))


def _show_measures(terminal: Terminal, title: str, measures: list[Measure]) -> None:
    if not measures:
        return
    terminal.heading(title)
    terminal.table(
        [
            [_amount(each.value, each.unit), terminal.bar(each.value, measures[0].value, 20), each.name]
            for each in measures[:_MOST_MEASURES]
        ],
        right={0},
    )
    if len(measures) > _MOST_MEASURES:
        terminal.truncated(f"{len(measures) - _MOST_MEASURES:,} more", "--json lists them all.")


def _totals(terminal: Terminal, totals: Totals) -> Span:
    return terminal.details(
        count(totals.renders, "render"),
        None if totals.wasted_renders is None else f"{totals.wasted_renders:,} wasted",
        count(totals.requests, "request"),
        count(totals.errors, "error"),
        None if totals.dropped_frames is None else count(totals.dropped_frames, "dropped frame"),
        None if totals.peak_heap_bytes is None else f"heap up to {megabytes(totals.peak_heap_bytes)}",
    )


def _amount(value: float, unit: str) -> str:
    return duration(value) if unit == "ms" else f"{value:,.0f}"


def show_snapshot(terminal: Terminal, result: Snapshot) -> None:
    _show_session(terminal, result.baseline.session)
    terminal.status(
        "ok", f"Kept {count(len(result.baseline.measures), 'number')} in ", terminal.path(result.file)
    )
    terminal.suggest(f"squiggle perf diff {result.baseline.name}")


def show_diff(terminal: Terminal, result: Compared) -> None:
    _show_session(terminal, result.session)
    if result.mismatches:
        terminal.line()
        refused = result.status == "incomparable"
        terminal.status("fail" if refused else "warn", f"This run is not like {result.baseline}")
        rows = [[each.what, each.baseline, each.run] for each in result.mismatches]
        terminal.table(rows, headers=["", "baseline", "this run"])
        if refused:
            terminal.line("  Run it as the baseline was run, take a new snapshot, or compare with --force.")
            return
    terminal.line()
    if result.changes:
        terminal.table([_change(terminal, each) for each in result.changes], right={3, 5}, indent=0)
        terminal.line()
    worse = sum(each.worse for each in result.changes)
    tally = terminal.details(f"{len(result.changes) - worse} better", f"{result.unchanged} about the same")
    mark: Mark = "fail" if result.status == "fail" else "warn" if worse else "ok"
    terminal.status(mark, f"{worse or 'Nothing'} worse than {result.baseline}  ", tally)


def _change(terminal: Terminal, delta: Delta) -> list[Text]:
    return [
        terminal.mark("warn" if delta.worse else "ok"),
        Span(delta.category, "dim"),
        delta.name,
        _amount(delta.before, delta.unit),
        terminal.mark("arrow"),
        _amount(delta.after, delta.unit),
        Span(delta.source or "", "accent"),
    ]
