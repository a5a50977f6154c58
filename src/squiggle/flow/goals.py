"""`<flow>.agent.json`: the steps that an agent found for each goal of a flow."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from squiggle.flow.emit import JSON_LITERAL, on_one_line
from squiggle.flow.nodes import Items, Node, Pairs, Scalar, from_data, read_text
from squiggle.flow.problems import FileError

VERSION = 1
_REMEDY = "Repair it, or delete it and have an agent reach its goals again."


class Name(NamedTuple):
    """A goal as it is written, with its variables not filled in."""

    do: str
    checks: str
    # Among the file's goals that read the same, from 1.
    nth: int


class Entry(NamedTuple):
    checks: Node
    steps: Node


def goals_file(flow_file: str) -> Path:
    return Path(flow_file).with_suffix(".agent.json")


def goals_in(root: Node) -> dict[int, tuple[Name, Node]]:
    """Each goal of a flow with its assert, by where its `do` starts."""
    seen: Counter[tuple[str, str]] = Counter()
    found = {}
    for do, checks in _written(root):
        if do.start not in found:
            key = _words(do.text), _meaning(checks)
            seen[key] += 1
            found[do.start] = Name(*key, seen[key]), checks
    return found


def _written(node: Node) -> Iterator[tuple[Scalar, Node]]:
    if isinstance(node, Pairs):
        goal = node.values.get("goal")
        if isinstance(goal, Pairs) and isinstance(do := goal.values.get("do"), Scalar):
            yield do, goal.values.get("assert", Pairs())
    for child in node.values.values() if isinstance(node, Pairs) else getattr(node, "items", ()):
        yield from _written(child)


def _words(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _meaning(node: Node) -> str:
    """Neither quotes nor the order of keys change a goal."""

    def plain(each: Node) -> Any:
        if isinstance(each, Pairs):
            return {key: plain(value) for key, value in each.values.items()}
        return each.text if isinstance(each, Scalar) else [plain(item) for item in getattr(each, "items", ())]

    return json.dumps(plain(node), sort_keys=True)


def read_entries(flow_file: str) -> dict[Name, Entry]:
    path = goals_file(flow_file)
    text = read_text(path) if path.exists() else ""
    if not text.strip():
        return {}

    def number(digits: str) -> Node:
        return Scalar(digits, plain=True)

    try:
        root = from_data(json.loads(text, parse_int=number, parse_float=number), str(path))
    except json.JSONDecodeError as error:
        raise FileError(str(path), error.lineno, f"Not valid JSON: {error.msg}.", _REMEDY) from None
    except RecursionError:
        raise FileError(str(path), 0, "It is nested too deep.", _REMEDY) from None
    match root:
        case Pairs(values={"version": Scalar(text=version)}) if version != str(VERSION):
            raise root.error("Another version of Squiggle wrote this file.", "Run `squiggle update`.")
        case Pairs(values={"goals": Items(items=goals)}):
            return dict(map(_entry, goals))
    raise root.error('It has no list of "goals".', _REMEDY)


def _entry(node: Node) -> tuple[Name, Entry]:
    match node:
        case Pairs(values={"do": Scalar(text=do), "assert": checks, "steps": Items() as steps, **rest}):
            nth = getattr(rest.get("nth"), "text", "1")
            if nth.isdecimal() and len(nth) < 6:
                return Name(_words(do), _meaning(checks), int(nth)), Entry(checks, steps)
    raise node.error('Each goal needs "do", "assert" and a list of "steps".', _REMEDY)


def format_entries(entries: Sequence[tuple[Name, Entry]]) -> str:
    """One step a line, so that it diffs well."""
    goals = []
    for name, entry in entries:
        steps = ",".join(f"\n        {_json(step)}" for step in getattr(entry.steps, "items", ()))
        fields = [
            f'"do": {_json(Scalar(name.do))}',
            *([f'"nth": {name.nth}'] if name.nth > 1 else []),
            f'"assert": {_json(entry.checks)}',
            f'"steps": [{steps}\n      ]',
        ]
        goals.append("\n    {\n      " + ",\n      ".join(fields) + "\n    }")
    return f'{{\n  "version": {VERSION},\n  "goals": [{",".join(goals)}\n  ]\n}}\n'


def _json(node: Node) -> str:
    return on_one_line(node, lambda key: _json_scalar(Scalar(key)), _json_scalar)


def _json_scalar(node: Scalar) -> str:
    if node.blank:
        return "null"
    # A null would read back as no value at all.
    literal = node.plain and node.text != "null" and JSON_LITERAL.fullmatch(node.text)
    return node.text if literal else json.dumps(node.text, ensure_ascii=False)


def placed_at(node: Node, goal: Node) -> Node:
    """A copy whose steps are reported at the goal's line of the flow."""
    if isinstance(node, Pairs):
        values = {key: placed_at(value, goal) for key, value in node.values.items()}
        return Pairs(values, source=goal.source, line=goal.line, start=-1)
    if isinstance(node, Items):
        return Items([placed_at(item, goal) for item in node.items], source=goal.source, line=goal.line)
    assert isinstance(node, Scalar)
    return Scalar(node.text, node.plain, node.blank, source=goal.source, line=goal.line, start=-1)
