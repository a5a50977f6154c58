"""The library, the corpus, skills and patterns."""

import json
import shlex
from collections import Counter

import msgspec

from squiggle.cli.terminal import Mark, Terminal
from squiggle.cli.text import Span, count
from squiggle.model.learning import Skill, VerbParameter
from squiggle.model.results import Update
from squiggle.ops.catalogue.learning import Case, Corpus, Evaluation, Library, Patterns, SkillChange, Skills

_VERDICTS: dict[str, Mark] = {
    "held": "pass",
    "fixed": "pass",
    "regressed": "fail",
    "failing": "warn",
    "skipped": "skipped",
}
_STATES: dict[str, Mark] = {"proposed": "info", "promoted": "ok", "edited": "warn", "revoked": "skipped"}


def _parameter(parameter: VerbParameter) -> str:
    if parameter.required:
        return f"{parameter.name} (required)"
    return f"{parameter.name} (secret)" if parameter.secret else f"{parameter.name}={parameter.default}"


def show_library(terminal: Terminal, library: Library) -> None:
    if not library.verbs:
        terminal.empty("No flow has been saved yet.", "squiggle flow --capture NAME")
    for verb in library.verbs:
        facts = terminal.details(verb.description, *map(_parameter, verb.parameters))
        terminal.line("- ", Span(verb.call, "accent"), "  ", facts)
        if verb.obstacle:
            terminal.status("warn", verb.obstacle, indent=2)


def follow(terminal: Terminal, update: Update) -> None:
    if isinstance(update, Case):
        facts = terminal.details(f"entry {update.entry}", update.run_id and f"run {update.run_id}")
        terminal.status(
            _VERDICTS[update.verdict], Span(update.intent, "strong"), f" {update.verdict}  ", facts
        )
        stop = update.escalation
        if why := f"{stop.step}: {stop.message}" if stop else update.why:
            terminal.block(why, prefix="  ")


def show_evaluation(terminal: Terminal, result: Evaluation) -> None:
    tally = Counter(each.verdict for each in result.cases)
    terminal.line()
    summary = ", ".join(f"{times} {verdict}" for verdict, times in tally.items())
    terminal.status(result.status, f"{count(len(result.cases), 'case')}: {summary}")


def show_corpus(terminal: Terminal, corpus: Corpus) -> None:
    if corpus.file:
        terminal.status("ok", f"Wrote {count(corpus.total, 'record')} to {terminal.path(corpus.file)}")
    for record in corpus.records:
        # In ASCII, so that the terminal finds nothing to spell out.
        terminal.document(
            json.dumps(msgspec.to_builtins(record), separators=(",", ":")).replace("\x7f", r"\u007f")
        )


def _show_skill(terminal: Terminal, skill: Skill) -> None:
    win = skill.win
    score = f"{win.agent}: {win.baseline_passed} to {win.passed} of {win.total}" if win else None
    facts = terminal.details(terminal.path(skill.file), score, skill.reason)
    terminal.status(_STATES[skill.state], Span(skill.name, "strong"), f" {skill.state}  ", facts)


def show_skills(terminal: Terminal, result: Skills) -> None:
    for skill in result.skills:
        _show_skill(terminal, skill)
    for kind, times in result.recurring.items():
        terminal.empty(f"{times} steps escalated as {kind}.", f"squiggle agent skill propose {kind}")
    if not (result.skills or result.recurring):
        terminal.empty("There is no skill, and no class of escalation recurs.", "squiggle agent stats")


def show_skill_change(terminal: Terminal, change: SkillChange) -> None:
    if change.why:
        terminal.status("fail", f"{change.skill.name} was not promoted: {change.why}.")
    else:
        _show_skill(terminal, change.skill)
    if change.why or change.skill.state == "proposed":
        terminal.suggest("squiggle benchmark run --agent CMD")
        terminal.suggest(f"squiggle benchmark run --agent CMD --skill {shlex.quote(change.skill.name)}")


def show_patterns(terminal: Terminal, result: Patterns) -> None:
    for handler in result.handlers:
        terminal.line("  when ", Span(handler.when, "strong"), ", do ", Span("; ".join(handler.do), "accent"))
    for why in result.left_out:
        terminal.status("warn", f"Left out {why}")
    terminal.status(
        result.status, f"Wrote {count(len(result.handlers), 'handler')} to {terminal.path(result.file)}"
    )
