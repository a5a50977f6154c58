"""What reading a value needs beyond its node: the variables, the way to subflows, and the limits."""

import re
from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from squiggle.flow.nodes import MAX_BYTES, MAX_DEPTH, MAX_WEIGHT, Node, Scalar
from squiggle.flow.problems import FileError, did_you_mean
from squiggle.model.steps import Flow

MAX_STEPS = 20_000
NAME = re.compile(r"[^\W\d]\w*")

_REFERENCE = re.compile(rf"\\\$\{{|\$\{{(?:\s*(?P<name>{NAME.pattern})\s*\}})?")
_SECRET_PART = re.compile(
    r"passw|passcode|passphrase|secret|token|credential|(api|private|access)_?key", re.I
)
_SECRET_WORDS = {"pass", "pwd", "pw", "pin", "otp", "totp", "cvv", "cvc", "auth", "jwt", "cookie", "mnemonic"}


def looks_secret(name: str) -> bool:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    return bool(_SECRET_PART.search(name)) or any(word.lower() in _SECRET_WORDS for word in words)


def escape(text: str) -> str:
    return text.replace("${", "\\${")


@dataclass
class Ledger:
    """What one load gathers, over all of its files."""

    secrets: list[str] = field(default_factory=list)
    # When a list is given, a step's error goes there and the next step is read.
    problems: list[FileError] | None = None
    steps: int = 0
    weight: int = 0

    def charge(self, node: Node, *, steps: int = 0, weight: int = 0) -> None:
        self.steps += steps
        self.weight += weight
        if self.steps > MAX_STEPS or self.weight > 2 * MAX_WEIGHT:
            raise node.over_limit(
                f"With its subflows and variables expanded, the flow is over {MAX_STEPS:,} steps or 8 MB.",
                "Split it, or use `repeat`.",
            )


# Given the caller's scope, the name or path as written, its node, and the variables passed.
LoadSubflow = Callable[["Scope", str, Node, Mapping[str, str]], Flow]


@dataclass(frozen=True, kw_only=True)
class Scope:
    load: LoadSubflow
    overrides: Mapping[str, str] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=dict)
    environ: Mapping[str, str] = field(default_factory=dict)
    # Text is taken as it is, with no `${}`.
    literal: bool = False
    ledger: Ledger = field(default_factory=Ledger)
    # The files being read, outermost first.
    callers: tuple[str, ...] = ()
    depth: int = 0

    def with_variables(self, variables: Mapping[str, str]) -> "Scope":
        return replace(self, variables={**self.variables, **variables}) if variables else self

    def deeper(self, node: Node) -> "Scope":
        if self.depth >= MAX_DEPTH:
            raise node.over_limit(
                f"Steps and subflows are nested more than {MAX_DEPTH} deep.", "Flatten them."
            )
        return replace(self, depth=self.depth + 1)

    def lookup(self, name: str) -> str | None:
        for layer in (self.overrides, self.variables, self.environ):
            if name in layer:
                if looks_secret(name):
                    self.ledger.secrets.append(layer[name])
                return layer[name]
        return None

    def fill(self, node: Scalar) -> str:
        if self.literal or "${" not in node.text:
            return node.text
        filled = _REFERENCE.sub(lambda found: self._value(found, node), node.text)
        if len(filled) > MAX_BYTES:
            raise node.over_limit("With its variables filled in, this value is over 1 MB.", "Shorten it.")
        return filled

    def _value(self, found: re.Match[str], node: Node) -> str:
        if found[0] == "\\${":
            return "${"
        name = found["name"]
        if name is None:
            raise node.error(
                "`${` must be followed by a variable's name and `}`.", "Write `\\${` for a literal `${`."
            )
        value = self.lookup(name)
        if value is None:
            known = ChainMap(dict(self.overrides), dict(self.variables), dict(self.environ))
            raise node.error(
                f"The variable `{name}` is not defined.{did_you_mean(name, known)}",
                f"Pass --env {name}=..., set it under `env:`, or write `\\${{` for a literal `${{`.",
                rule="undefined-variable",
            )
        self.ledger.charge(node, weight=len(value))
        return value
