"""What came of using the app step by step."""

import json

from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span
from squiggle.cli.views import run, screen
from squiggle.model.results import StepResult
from squiggle.ops.catalogue.acting import Acted, LogLine, Logs, OpenGoal, Picture, Ran, Saved, StateNow


def show_acted(terminal: Terminal, acted: Acted) -> None:
    _show_steps(terminal, acted.steps)
    for note in acted.notes:
        terminal.status("info", note, indent=2)
    _show_lines(terminal, acted.logs)
    terminal.line()
    if acted.changes is None:
        screen.show(terminal, acted.screen)
    elif not acted.changes:
        terminal.line(Span("The screen has not changed.", "dim"))
    for line in acted.changes or ():
        terminal.line(Span(line, "good" if line.startswith("+") else "dim"))
    _show_goal(terminal, acted.goal)


def _show_steps(terminal: Terminal, steps: list[StepResult]) -> None:
    for step in steps:
        run.show_step(terminal, step)
        if step.status in ("fail", "needs-agent"):
            near = (f"nearest: {each.description}" for each in step.nearest)
            terminal.block("\n".join([step.message or "", *near]), prefix="    ")


def _show_goal(terminal: Terminal, goal: OpenGoal | None) -> None:
    if goal:
        terminal.line()
        terminal.status("pass" if goal.reached else "needs-agent", goal.do, "  ", Span(goal.until, "dim"))
        terminal.suggest("squiggle app save-goal" if goal.reached else "squiggle app act STEP...")


def _show_lines(terminal: Terminal, lines: list[LogLine]) -> None:
    for line in lines:
        terminal.block(line.text, "bad" if line.bad else "plain", prefix=Span(f"  {line.kind:8}", "dim"))


def show_logs(terminal: Terminal, logs: Logs) -> None:
    if logs.left_out:
        terminal.truncated(f"{logs.left_out:,} earlier lines", "Raise --limit.")
    _show_lines(terminal, logs.lines)
    if not logs.lines:
        terminal.line("No such lines.")


def show_picture(terminal: Terminal, picture: Picture) -> None:
    if picture.file:
        terminal.image(picture.file, "screenshot", indent=0)
    else:
        terminal.line("The picture is in the output of --json.")


def show_state(terminal: Terminal, state: StateNow) -> None:
    terminal.fields([("route", state.route), ("params", json.dumps(state.params) if state.params else None)])
    queries = {
        f"{json.dumps(each.key, ensure_ascii=False)} {each.status}": each.data for each in state.queries
    }
    for name, value in (state.stores | queries).items():
        terminal.heading(name)
        terminal.block(json.dumps(value, ensure_ascii=False, indent=2), prefix="  ")


def show_ran(terminal: Terminal, ran: Ran) -> None:
    for step in ran.run.steps:
        run.show_step(terminal, step)
    run.show(terminal, ran.run)
    _show_goal(terminal, ran.goal)


def show_saved(terminal: Terminal, saved: Saved) -> None:
    if saved.file is None or saved.replay.status != "pass":
        show_ran(terminal, saved.replay)
    if saved.file is None:
        terminal.status("fail", "Nothing was saved, since the steps did not pass in a replay.")
        return
    terminal.status("pass", "Saved ", Span(terminal.path(saved.file), "accent"))
    terminal.block(saved.text, "dim", prefix="  ")
    if saved.variables:
        terminal.status("info", f"A run needs {', '.join(saved.variables)}, from --env or the environment.")
