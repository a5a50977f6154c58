"""`legibility`."""

from itertools import groupby

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, Style, count
from squiggle.model.legibility import Finding
from squiggle.ops.catalogue.gates import Fixes, Legibility

_MOST_SCREENS = 30


def score_span(score: int | None) -> Span:
    if score is None:
        return Span("-", "dim")
    return Span(str(score), _hue(score))


def _hue(score: int) -> Style:
    return "good" if score >= 90 else "warn" if score >= 60 else "bad"


def show(terminal: Terminal, result: Legibility) -> None:
    if result.score is None:
        terminal.line(f"No screen or control was found in {count(result.files, 'source file')}.")
        return
    if result.fixes:
        _show_fixes(terminal, result.fixes)
    else:
        _show_findings(terminal, result)
    _show_screens(terminal, result)
    floor = result.min_score
    verdict = "" if floor is None else f", {'under' if result.status == 'fail' else 'at least'} {floor}"
    facts = terminal.details(count(len(result.findings), "finding"), count(result.files, "file"))
    mark = terminal.mark("info" if floor is None else result.status)
    terminal.line(mark, Span(f" Legibility {result.score}/100{verdict}", "strong"), "  ", facts)
    if result.sarif:
        terminal.fields([("SARIF", result.sarif)])
    if fixable := sum(finding.fix is not None for finding in result.findings):
        terminal.line(f"  {count(fixable, 'testID')} can be added for you:")
        terminal.suggest("squiggle legibility --fix" + ("" if result.fixes else " --dry-run"))
    elif result.fixes and result.findings:
        terminal.line("  To see what is left for you:")
        terminal.suggest("squiggle legibility")


def _place(terminal: Terminal, finding: Finding) -> str:
    return f"{terminal.path(finding.file)}:{finding.line}:{finding.column}"


def _show_findings(terminal: Terminal, result: Legibility) -> None:
    shown = result.findings[: result.limit or None]
    for place, findings in groupby(shown, key=lambda each: _place(terminal, each)):
        terminal.line(Span(place, "strong"))
        for each in findings:
            fix = Span(f"  {each.fix}" if each.fix else "", "accent")
            terminal.status("warn", Span(each.kind.ljust(18), "dim"), each.message, fix, indent=2)
    if left_out := len(result.findings) - len(shown):
        terminal.truncated(count(left_out, "more finding"), "--limit 0 lists them all.", indent=0)
    if shown:
        terminal.line()


def _show_fixes(terminal: Terminal, fixes: Fixes) -> None:
    terminal.table(
        [[_place(terminal, each), Span(f"+ {each.fix}", "good")] for each in fixes.findings], indent=0
    )
    if fixes.findings:
        files = count(len({each.file for each in fixes.findings}), "file")
        done = (
            f"{'Would add' if fixes.dry_run else 'Added'} {count(len(fixes.findings), 'testID')} in {files}"
        )
        scores = f"{fixes.score_before} {terminal.mark('arrow').text} {fixes.score_after}"
        terminal.status("info" if fixes.dry_run else "ok", f"{done}: {scores}")
    else:
        terminal.status("ok", "There is no testID to add.")
    terminal.line()


def _show_screens(terminal: Terminal, result: Legibility) -> None:
    if not result.screens:
        return
    worst_first = sorted(result.screens, key=lambda each: each.score)
    shown = worst_first[:_MOST_SCREENS] if result.limit else worst_first
    terminal.table(
        [
            [
                [each.screen, Span(" (live)" if each.live else "", "dim")],
                score_span(each.score),
                terminal.bar(each.score, 100, 20, _hue(each.score)),
                str(each.controls),
                str(each.findings),
            ]
            for each in shown
        ],
        headers=("screen", "score", "", "controls", "findings"),
        right=(1, 3, 4),
    )
    if left_out := len(worst_first) - len(shown):
        terminal.truncated(count(left_out, "more screen"), "--limit 0 lists them all.")
    terminal.line()
