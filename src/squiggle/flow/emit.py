"""Nodes as YAML text, in the layout that people write flows in: one step a line where it fits."""

import re
from collections.abc import Callable, Iterator

from squiggle.flow.nodes import Items, Node, Pairs, Scalar

JSON_LITERAL = re.compile(r"true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
WIDTH = 110

_SAFE = re.compile(r"(?!.*(?: #|: |[: ]\Z))(?:[\w$/(+]|-\w|\.\.?/)[^,\[\]{}?]*", re.DOTALL)
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}

# The comments to put above a node.
Comments = Callable[[Node], list[str]]


def inline(node: Node) -> str:
    return on_one_line(node, _text, _scalar)


def on_one_line(node: Node, key: Callable[[str], str], scalar: Callable[[Scalar], str]) -> str:
    """The braces and brackets that YAML and JSON share."""
    if isinstance(node, Pairs):
        pairs = ", ".join(
            f"{key(name)}: {on_one_line(each, key, scalar)}" for name, each in node.values.items()
        )
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(node, Items):
        return f"[{', '.join(on_one_line(each, key, scalar) for each in node.items)}]"
    assert isinstance(node, Scalar)
    return scalar(node)


def _scalar(node: Scalar) -> str:
    if not node.plain and JSON_LITERAL.fullmatch(node.text):
        return f'"{node.text}"'
    return _text(node.text)


def block(node: Node, comments: Comments = lambda _: []) -> str:
    return "".join(f"{line.rstrip()}\n" for line in _lines(node, "", comments))


def _lines(node: Node, indent: str, comments: Comments) -> Iterator[str]:
    if isinstance(node, Items) and node.items:
        for item in node.items:
            yield from (indent + comment for comment in comments(item))
            first, *rest = _lines(item, indent + "  ", _except_at(item, comments))
            yield f"{indent}- {first[len(indent) + 2 :]}"
            yield from rest
    elif isinstance(node, Pairs) and node.values:
        for key, value in node.values.items():
            yield from (indent + comment for comment in comments(node.key(key)))
            head = f"{indent}{_text(key)}:"
            if isinstance(value, Scalar) or (not _holds_steps(key, value) and _fits(head, value)):
                yield f"{head} {inline(value)}"
            else:
                yield head
                yield from _lines(value, indent + "  ", comments)
    else:
        yield indent + inline(node)


def _except_at(item: Node, comments: Comments) -> Comments:
    """An item's first key shares the line of its dash, so nothing can go above it."""
    first = item.key(next(iter(item.values))) if isinstance(item, Pairs) and item.values else None
    return lambda node: [] if node is first else comments(node)


def _fits(head: str, value: Node) -> bool:
    return len(head) + 1 + len(inline(value)) <= WIDTH


def _holds_steps(key: str, node: Node) -> bool:
    if isinstance(node, Pairs):
        return any(_holds_steps(*pair) for pair in node.values.items())
    return isinstance(node, Items) and key in ("steps", "then", "else", "before", "after")


def _text(text: str) -> str:
    if text.isprintable() and _SAFE.fullmatch(text):
        return text
    if text.isprintable() and ("\\" in text or '"' in text):
        return "'" + text.replace("'", "''") + "'"
    return f'"{"".join(map(_escaped, text))}"'


def _escaped(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isprintable() or character == "\u200d":
        return character
    return f"\\u{ord(character):04x}" if ord(character) < 0x10000 else f"\\U{ord(character):08x}"
