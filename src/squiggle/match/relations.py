"""The selector keys that depend on other nodes or on a node's size."""

from collections.abc import Callable, Iterator

from squiggle.folds.graph import Graph
from squiggle.match.sight import Sight
from squiggle.model.events import Node, Rect
from squiggle.model.steps import Selector

# The visible nodes that a selector means.
Find = Callable[[Selector], list[Node]]
Keep = Callable[[Node], bool]

_LONG_TEXT = 200
_SQUARE_WITHIN = 0.03


def relation_tests(selector: Selector, sight: Sight, find: Find) -> list[Keep]:
    """Those that need no measuring come first, so that fewer nodes are measured."""
    graph, tests = sight.graph, []
    if selector.has_child:
        tests.append(_among({each.id for node in find(selector.has_child) for each in _parents(node, graph)}))
    for inner in selector.has:
        tests.append(_among({each.id for node in find(inner) for each in graph.ancestors(node)}))
    if "text" in selector.traits:
        tests.append(lambda node: bool(node.text or node.value))
    if "long-text" in selector.traits:
        tests.append(lambda node: len(node.text or node.value or "") > _LONG_TEXT)
    sides = (
        (selector.below, 1, 1),
        (selector.above, 1, -1),
        (selector.right_of, 0, 1),
        (selector.left_of, 0, -1),
    )
    tests += [_beyond(find(anchor), axis, sign, sight) for anchor, axis, sign in sides if anchor]
    if selector.width is not None or selector.height is not None or "square" in selector.traits:
        tests.append(lambda node: _has_size(selector, sight.box(node).rect) or sight.layout is None)
    return tests


def _among(ids: set[int]) -> Keep:
    return lambda node: node.id in ids


def _parents(node: Node, graph: Graph) -> Iterator[Node]:
    """A view that only lays others out is flattened away on a phone, so it is no generation."""
    for each in graph.ancestors(node):
        yield each
        if each.test_id or each.label or each.role or each.pressable or each.scrolls or each.text is not None:
            return


def _beyond(anchors: list[Node], axis: int, sign: int, sight: Sight) -> Keep:
    edge = min((sign * sight.box(anchor).rect[axis] for anchor in anchors), default=float("inf"))
    # Before anything is measured every node is kept, so that one probe asks for all their boxes.
    return lambda node: sign * sight.box(node).rect[axis] > edge or sight.layout is None


def _has_size(selector: Selector, rect: Rect) -> bool:
    _, _, width, height = rect
    if "square" in selector.traits and abs(width - height) > _SQUARE_WITHIN * height:
        return False
    wanted = ((selector.width, width), (selector.height, height))
    return all(size is None or abs(round(actual) - size) <= selector.tolerance for size, actual in wanted)
