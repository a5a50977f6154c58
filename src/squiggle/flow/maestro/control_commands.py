"""Maestro's commands that hold other commands or run JavaScript."""

from dataclasses import replace

from squiggle.flow.maestro.command import Command, command
from squiggle.flow.maestro.expressions import pieces
from squiggle.flow.maestro.options import Made, interpolated, made, pairs
from squiggle.flow.maestro.selectors import condition
from squiggle.flow.nodes import Node, Pairs, Scalar, is_blank
from squiggle.flow.problems import FileError
from squiggle.flow.templates import NAME, escape

MAX_RETRIES = 3


def variables(node: Node, warnings: list[FileError]) -> Node | None:
    if not isinstance(node, Pairs):
        return None if is_blank(node) else node
    for name in node.values:
        if not NAME.fullmatch(name):
            problem = "No expression can use a variable of this name."
            warnings.append(
                node.key(name).error(problem, "Use letters, digits and `_`.", rule="ignored-option")
            )
    return interpolated(node.only(lambda name: bool(NAME.fullmatch(name))))


def _env(given: Command) -> Node | None:
    return variables(given.raw("env"), given.warnings) if "env" in given else None


def _path(given: Command) -> Node:
    return made(given.raw("file"), escape(given.text("file")))


def _when(given: Command) -> dict[str, Made]:
    return condition(given.raw("when"), "when", given.warnings) if "when" in given else {}


def _body(given: Command) -> list[Node]:
    """The steps of a command that takes `file` or `commands`, with its `env` in force."""
    if ("file" in given) == ("commands" in given):
        raise given.node.error(f"`{given.owner}` takes exactly one of `file` and `commands`.", "Give it one.")
    env = _env(given)
    if "file" in given:
        return [given.step("run", {"flow": _path(given), "env": env}, inner=True)]
    steps = given.file.commands(given.raw("commands"), "commands")
    return [given.step("group", {"env": env, "steps": steps}, inner=True)] if env and steps else steps


@command("runFlow", "commands", "env", "when", shorthand="file")
def _run_flow(given: Command) -> Node | None:
    when = _when(given)
    if "file" in given and "commands" not in given and not when:
        return given.step("run", {"flow": _path(given), "env": _env(given)})
    steps = _body(given)
    if not steps:
        return None
    return given.step("if", {**when, "then": steps}) if when else given.step("group", {"steps": steps})


@command("repeat", "times", "while", "commands")
def _repeat(given: Command) -> Node | None:
    checks = condition(given.raw("while"), "while", given.warnings) if "while" in given else {}
    if not checks and "times" not in given:
        checks = {"truthy": True}
    steps = given.file.commands(given.raw("commands"), "commands")
    values = {"times": given.get("times"), "while": pairs(given.node, checks) if checks else None}
    return given.step("repeat", {**values, "steps": steps}) if steps else None


@command("retry", "maxRetries", "commands", "file", "env")
def _retry(given: Command) -> Node | None:
    retries = given.get("maxRetries")
    if isinstance(retries, Scalar) and retries.text.isdecimal() and float(retries.text) > MAX_RETRIES:
        given.warn(retries, f"Maestro retries at most {MAX_RETRIES} times, and so does Squiggle.")
        retries = replace(retries, text=str(MAX_RETRIES))
    steps = _body(given)
    return given.step("retry", {"retries": retries, "steps": steps}) if steps else None


@command("runScript", "env", "when", shorthand="file")
def _run_script(given: Command) -> Node:
    when = _when(given)
    script = given.step("script", {"file": _path(given), "env": _env(given)}, inner=bool(when))
    return given.step("if", {**when, "then": [script]}) if when else script


@command("evalScript", shorthand="script")
def _eval_script(given: Command) -> Node:
    code = ";\n".join(piece.code for piece in pieces(given.text("script")) if not isinstance(piece, str))
    if not code:
        given.warn(
            given.raw("script"), "Maestro runs only the `${}` parts of `evalScript`, and this has none."
        )
    return given.step("script", {"code": made(given.raw("script"), code or "undefined")})
