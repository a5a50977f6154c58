"""A bakeoff's table, and a bisection as it closes in."""

from squiggle.cli.terminal import Mark, Terminal
from squiggle.cli.text import Span, Style, Text, count, duration
from squiggle.model.results import Update
from squiggle.model.speed import BakeoffResult, BisectResult, Commit, Finding, Hunk, Judgement
from squiggle.ops.catalogue.speed import CommitJudged, RunTimed, Started

_JUDGEMENTS: dict[Judgement, tuple[Mark, Style]] = {
    "good": ("pass", "good"),
    "bad": ("fail", "bad"),
    "skipped": ("skipped", "dim"),
}
_NO_CULPRIT = {
    "bad-passes": (
        "The bad end passes, so there is nothing to find.",
        "To find a slowdown, give a --budget-ms between the two ends' times.",
    ),
    "good-fails": ("The good end is bad already.", "Give an earlier --good, or a larger --budget-ms."),
    "untestable": ("An end of the range could not be run.", "Give --good and --bad commits that can."),
    "ambiguous": ("Commits that could not be run hide the first bad one. It is one of:", None),
    "unconfirmed": (
        "A second run did not confirm the suspect:",
        "The flow is flaky or its time is near the budget. Try --runs 3.",
    ),
}


def follow(terminal: Terminal, update: Update) -> None:
    if isinstance(update, Started):
        terminal.line(Span(update.title, "strong"))
    elif isinstance(update, RunTimed):
        run = update.sample
        turn = Span(f"{update.number}/{update.of} ", "dim")
        terminal.status(run.status, turn, f"{update.revision}: {run.flow_ms:.0f} ms", indent=2)
        _reason(terminal, run.failure)
    elif isinstance(update, CommitJudged):
        trial = update.trial
        again = Span("  confirming" if trial.confirming else "", "dim")
        mark = _JUDGEMENTS[trial.finding.judgement][0]
        terminal.status(mark, _commit(trial.commit), ": ", _finding(trial.finding), again, indent=2)
        _reason(terminal, trial.finding.reason)


def show_bakeoff(terminal: Terminal, result: BakeoffResult) -> None:
    terminal.line()
    terminal.block(result.markdown)


def show_bisect(terminal: Terminal, result: BisectResult) -> None:
    effort = f"{count(result.runs, 'run')} in {duration(result.elapsed_ms)}"
    terminal.line()
    if result.culprit is None:
        message, remedy = _NO_CULPRIT[result.outcome]
        terminal.status("fail", Span(message, "strong"))
        for suspect in result.suspects:
            terminal.line("  ", _commit(suspect))
        terminal.line("  ", terminal.details(remedy, effort))
        return
    terminal.status("ok", Span("first bad commit: ", "strong"), _commit(result.culprit))
    terminal.line("  ", terminal.details("confirmed by running it and its parent again", effort))
    if result.culprit.merge:
        sha = result.culprit.sha[:8]
        terminal.status("info", "It is a merge. To look into the branch that it brought:")
        terminal.suggest(f"squiggle bisect FLOW --good $(git merge-base {sha}^1 {sha}^2) --bad {sha}^2")
    if result.hunks is not None:
        _show_hunks(terminal, result, result.culprit, result.hunks)


def _show_hunks(terminal: Terminal, result: BisectResult, culprit: Commit, hunks: list[Hunk]) -> None:
    terminal.heading(f"{count(len(hunks) + result.hunks_left_out, 'hunk')} in {culprit.sha[:8]}")
    for hunk in hunks:
        size = f" (+{hunk.added}/-{hunk.removed}) {hunk.header}" if hunk.header else ""
        terminal.line("  ", Span(hunk.file, "accent"), Span(size, "dim"))
        share = ""
        if hunk.accounts_for_ms is not None:
            share = f", accounts for {hunk.accounts_for_ms:.0f} of {result.slowdown_ms:.0f} ms"
        terminal.line("    without it ", _finding(hunk.without), share)
        _reason(terminal, hunk.without.reason)
    if result.hunks_left_out:
        terminal.truncated(
            f"{count(result.hunks_left_out, 'hunk')} not tried", "Split the commit to try them."
        )
    cures = [hunk for hunk in hunks if hunk.without.judgement == "good"]
    terminal.line()
    for hunk in sorted(cures, key=lambda hunk: hunk.without.flow_ms or 0):
        place = " ".join([hunk.file, *hunk.header.split()[:4]])
        terminal.status(
            "arrow", "reverting ", Span(place, "accent"), f" recovers it: {hunk.without.flow_ms:.0f} ms"
        )
    if not cures:
        terminal.status("info", "Reverting no single one of these recovers it.")


def _commit(commit: Commit) -> Text:
    return [Span(commit.sha[:8], "accent"), f" {commit.subject}"]


def _finding(finding: Finding) -> Text:
    runs = f" (median of {len(finding.runs_ms)})" if len(finding.runs_ms) > 1 else ""
    time = "" if finding.flow_ms is None else f", {finding.flow_ms:.0f} ms{runs}"
    return [Span(finding.judgement, _JUDGEMENTS[finding.judgement][1]), time]


def _reason(terminal: Terminal, reason: str | None) -> None:
    if reason:
        terminal.block("\n".join(reason.splitlines()[:6]), "dim", prefix="      ")
