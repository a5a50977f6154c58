"""Carrying a file's comments over to the steps that it was translated into."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from squiggle.flow.nodes import Items, Node, Pairs, Scalar

_COMMENT_OR_GAP = re.compile(r"(?<!\S)#[^\r\n]*|^[ \t]*(?=\r?\n)", re.MULTILINE)


class Comments:
    """Each comment goes above the step or header key that it stood in, beside or above."""

    def __init__(self, text: str, documents: list[Node], anchors: list[Node]) -> None:
        self.top: list[str] = []
        self.bottom: list[str] = []
        self._above: dict[int, list[str]] = defaultdict(list)
        by_start = {anchor.start: anchor for anchor in reversed(anchors)}
        starts = sorted(by_start)
        holders = _holders(anchors)
        for at, comment in _found(text, documents):
            index = bisect_right(starts, at)
            before = by_start[starts[index - 1]] if index else None
            alone = text[text.rfind("\n", 0, at) + 1 : at].strip() in ("", "-")
            if at < documents[0].end and before is None:
                self.top.append(comment)
            elif before and (not alone or (at < before.end and id(before) not in holders)):
                self._above[id(before)] += [comment] if comment else []
            elif index < len(starts):
                self._above[id(by_start[starts[index]])].append(comment)
            else:
                self.bottom.append(comment)

    def __call__(self, node: Node) -> list[str]:
        return self._above.get(id(node), [])


def _holders(anchors: list[Node]) -> set[int]:
    """The anchors that have others inside them."""
    ordered = sorted(anchors, key=lambda anchor: anchor.start)
    return {id(outer) for outer, inner in pairwise(ordered) if inner.start < outer.end}


def _found(text: str, documents: list[Node]) -> Iterator[tuple[int, str]]:
    """Comments, and empty lines as empty comments, from the text between scalars."""
    spans = sorted({(scalar.start, scalar.end) for each in documents for scalar in _scalars(each)})
    at = 0
    for start, end in [*spans, (len(text), len(text))]:
        for found in _COMMENT_OR_GAP.finditer(text, at, max(at, start)):
            yield found.start(), found[0].strip()
        at = max(at, end)


def _scalars(node: Node) -> Iterator[Scalar]:
    if isinstance(node, Scalar):
        yield node
    elif isinstance(node, Items | Pairs):
        for child in node.items if isinstance(node, Items) else (*node.keys.values(), *node.values.values()):
            yield from _scalars(child)
