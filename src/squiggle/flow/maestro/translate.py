"""A Maestro file as a flow of our own. Each node keeps the place that it came from."""

from dataclasses import replace
from pathlib import Path

from squiggle.flow.document import Document
from squiggle.flow.maestro import control_commands, device_commands, screen_commands  # noqa: F401 (COMMANDS)
from squiggle.flow.maestro.command import COMMANDS, LOOKUP, Command
from squiggle.flow.maestro.options import Made, NotSupported, interpolated, made, pairs
from squiggle.flow.nodes import Items, Node, Pairs, Scalar, is_blank
from squiggle.flow.problems import FileError, did_you_mean, named
from squiggle.flow.shapes import unknown_key
from squiggle.flow.step_kinds import OPTIONS
from squiggle.flow.templates import escape

# Our steps that may stand among Maestro's commands.
OUR_STEPS = ("assert", "mock")

_HOOKS = {"onFlowStart": "before", "onFlowComplete": "after"}
_HEADER = (
    "appId",
    "url",
    "name",
    "tags",
    "env",
    *_HOOKS,
    "properties",
    "jsEngine",
    "squiggle",
    "androidWebViewHierarchy",
)
_ACTIONS = ("back", "hideKeyboard", "scroll", "clearKeychain", "pasteText")


def translate(documents: list[Node]) -> Document:
    header = documents[0]
    assert isinstance(header, Pairs)
    if len(documents) == 1:
        raise header.error("This Maestro flow has no commands.", "Add `---` and then a list of commands.")
    if len(documents) > 2:
        raise documents[2].error("A Maestro flow has one `---` line after its header.", "Remove the others.")
    return _File(header).translate(documents[1])


class _File:
    def __init__(self, header: Pairs) -> None:
        self.header = header
        self.errors: list[FileError] = []
        self.warnings = list(header.source.duplicates)
        self.repeating_lines = {duplicate.line for duplicate in header.source.duplicates}
        app = header.values.get("url") or header.values.get("appId")
        if not isinstance(app, Scalar):
            raise header.error(
                "A Maestro header needs `appId` or `url`.", "Add `appId: ...` above the `---`."
            )
        self.app = app.text

    def translate(self, commands: Node) -> Document:
        header, given = self.header, self.header.values
        for key in given:
            if key not in _HEADER:
                problem = (
                    f"Maestro ignores this key{named(key)}, and so does Squiggle.{did_you_mean(key, _HEADER)}"
                )
                self.warnings.append(header.key(key).error(problem, "Remove it.", rule="ignored-option"))
        name = given.get("name")
        values: dict[str, Made] = {
            "name": replace(name, text=escape(name.text)) if isinstance(name, Scalar) and name.text else None,
            "tags": given.get("tags"),
            "ownEnv": self._variables(commands),
            "config": self._config(),
            **{ours: self.commands(given[key], key) or None for key, ours in _HOOKS.items() if key in given},
            "steps": made(commands, self.commands(commands, "commands")),
        }
        root = pairs(header, values)
        places = {"name": "name", "tags": "tags", "env": "ownEnv", **_HOOKS}
        root.keys = {ours: header.key(key) for key, ours in places.items() if key in given}
        root.weight = header.weight + commands.weight
        return Document(root, maestro=True, errors=self.errors, warnings=self.warnings)

    def _config(self) -> Node:
        """Maestro ignores the header's `squiggle` key, which holds what `config` does in our flows."""
        given = self.header.values.get("squiggle", Pairs())
        return (
            pairs(self.header, {"timeoutMs": LOOKUP, **given.values}) if isinstance(given, Pairs) else given
        )

    def _variables(self, commands: Node) -> Node | None:
        written = self.header.values.get("env")
        env = control_commands.variables(written, self.warnings) if written else None
        if (env is None or isinstance(env, Pairs)) and _mentions(
            Items([self.header, commands]), "MAESTRO_FILENAME"
        ):
            # A subflow keeps the name of the file that was run.
            stem = Path(self.header.source.file).stem.replace("{", "").replace("}", "")
            built_in = {"MAESTRO_FILENAME": f"${{MAESTRO_FILENAME:-{stem}}}"}
            return pairs(env or self.header, {**built_in, **(env.values if env else {})})
        return env

    def commands(self, node: Node, key: str) -> list[Node]:
        if not (isinstance(node, Items) or is_blank(node)):
            raise node.error(f"`{key}` must be a list of commands.", "Start each command with `- `.")
        steps = []
        for item in node.items if isinstance(node, Items) else ():
            try:
                steps.append(self._command(item))
            except FileError as error:
                self.errors.append(error)
                steps.append(made(item, "settle"))
        return [step for step in steps if step is not None]

    def _command(self, item: Node) -> Node | None:
        if isinstance(item, Pairs) and any(name in item.values for name in OUR_STEPS):
            return interpolated(item, loose=False)
        name, body = self._split(item)
        how = COMMANDS[name]
        given = Command(
            body, name, self.warnings, valid=how.valid, shorthand=how.shorthand, ignored=how.ignored
        )
        given.place, given.file = item, self
        try:
            return how.translate(given)
        except NotSupported as what:
            return given.step("unsupported", {"what": str(what)})

    def _split(self, item: Node) -> tuple[str, Node]:
        bare = Scalar("", blank=True, source=item.source, line=item.line)
        if isinstance(item, Scalar) and not item.blank:
            name, body = item.text, bare
        elif isinstance(item, Pairs) and item.values:
            (name, body), *others = item.values.items()  # type: ignore[assignment]
            if item.key(name).line in self.repeating_lines and item.key(name).line != item.line:
                raise item.key(name).error("This is a second command in one item.", "Start it with `- `.")
            for other, _ in others:
                if (
                    other in COMMANDS
                    or other in OPTIONS
                    or (name in COMMANDS and other in COMMANDS[name].valid)
                ):
                    remedy = f"Indent it under `{name}`, or start a new command with `- `."
                    raise item.key(other).error(f"`{other}` stands beside the command.", remedy)
                raise unknown_key(item, other, "command", COMMANDS)
        else:
            raise item.error("This is not a command.", "Write a command such as `- tapOn: Sign in`.")
        if name == "action" and isinstance(body, Scalar) and body.text in _ACTIONS:
            return body.text, bare
        if name not in COMMANDS:
            problem = f"Unknown command{named(name)}.{did_you_mean(name, (*COMMANDS, *OUR_STEPS))}"
            raise item.error(
                problem, "Use one of Maestro's commands, `assert` or `mock`.", rule="unknown-key"
            )
        return name, body


def _mentions(node: Node, word: str) -> bool:
    if isinstance(node, Scalar):
        return word in node.text
    children = (
        node.values.values() if isinstance(node, Pairs) else node.items if isinstance(node, Items) else ()
    )
    return any(_mentions(child, word) for child in children)
