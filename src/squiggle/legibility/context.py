"""When a site is rendered, and how often: the branches and the lists around it."""

import re
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from squiggle.legibility.module import FUNCTIONS, LIST_CALLS, Site, called_name
from squiggle.legibility.props import parameters
from squiggle.project.syntax import text_of

_LIST_PROP = re.compile(
    r"render\w*(Item|Row|Cell|Card|Option|Day|Page|Scene|Section\w*)|(row|cell|item)Renderer"
    r"|(Item|Row|Cell|Section)\w*Component"
)
_ROW_PARAMETER = re.compile(r"\b(item|index|row)\b")
_LOOPS = {"for_statement", "for_in_statement", "while_statement", "do_statement"}
_FORKS = {"ternary_expression", "if_statement", "binary_expression", "switch_body"}
_TELLING = FUNCTIONS | _LOOPS | _FORKS | {"return_statement"}


class Branch(NamedTuple):
    """Two sites in different arms of one fork are never rendered together."""

    fork: int
    arm: int
    depth: int
    # The last `return` of a function, which is what it usually renders.
    usual: bool = False


class Loop(NamedTuple):
    # Where the callback or the loop's statement is in the site's chain.
    depth: int
    # The list's tag, for a callback such as `renderItem`.
    tag: Node | None = None
    # Which of the callback's parameters is the index, in a call such as `map`.
    index_at: int = 1


class Context:
    def __init__(self, site: Site) -> None:
        self.loops: list[Loop] = []
        self.branches: list[Branch] = []
        chain, function = site.chain, site.chain[0]
        for depth, (node, below) in enumerate(pairwise(chain)):
            kind = node.type
            if kind not in _TELLING:
                continue
            if kind in FUNCTIONS:
                function = node
                if loop := list_around(chain, depth):
                    self.loops.append(loop)
            elif kind in _LOOPS:
                self.loops.append(Loop(depth))
            elif kind == "return_statement":
                self.branches.append(Branch(function.id, node.id, depth, usual=True))
            else:
                self.branches.append(Branch(node.id, below.id, depth))
        # The site is itself the callback, as in `renderItem={Row}`.
        self.callback = list_around(chain, len(chain) - 1)
        if self.callback:
            self.loops.append(self.callback)

    @cached_property
    def always(self) -> bool:
        return all(branch.usual for branch in self.branches)

    @property
    def in_every_row(self) -> bool:
        return bool(self.loops) and all(
            branch.usual for branch in self.branches if branch.depth > self.loops[-1].depth
        )

    @cached_property
    def _arms(self) -> dict[int, int]:
        return {branch.fork: branch.arm for branch in self.branches}

    def excludes(self, other: "Context") -> bool:
        return any(other._arms.get(fork, arm) != arm for fork, arm in self._arms.items())

    def comes_with(self, other: "Context") -> bool:
        """Whenever one of the two is rendered, so is the other."""
        return self._arms.items() <= other._arms.items() or other._arms.items() <= self._arms.items()


def list_around(chain: list[Node], depth: int) -> Loop | None:
    """The list that calls the function at `depth` once for each item."""
    if depth < 2:
        return None
    holder, above = chain[depth - 1], chain[depth - 2]
    if holder.type == "arguments" and (called := called_name(above)) in LIST_CALLS:
        return Loop(depth, index_at=2 if called == "reduce" else 1)
    if holder.type != "jsx_expression":
        return None
    # An app's own list may call its prop anything, or take the function as its child.
    takes_a_row = any(_ROW_PARAMETER.search(text_of(each)) for each in parameters(chain[depth]))
    if above.type == "jsx_attribute":
        is_list = takes_a_row or _LIST_PROP.fullmatch(text_of(above.child(0)))
        return Loop(depth, above.parent) if is_list else None
    return Loop(depth, above.child_by_field_name("open_tag")) if takes_a_row else None
