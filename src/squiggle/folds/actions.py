"""Naming what a person or Squiggle did, in words that stay the same from run to run."""

from itertools import islice

from squiggle.folds.graph import Graph
from squiggle.model.events import Interaction, Node

_LONGEST_NAME = 80
_MOST_SEARCHED = 12
_LONGEST_BADGE = 2


def action_name(event: Interaction, graph: Graph) -> str:
    # A printable key may be part of a secret, and the text typed is no part of the action.
    key = event.key if event.key and len(event.key) > 1 else None
    touched = graph.nodes.get(-1 if event.node is None else event.node)
    return " ".join(filter(None, (event.kind, key, _target(touched, event, graph) if touched else None)))


def _target(touched: Node, event: Interaction, graph: Graph) -> str | None:
    node, words, _ = aimed_at(touched, event.kind, graph)
    if node.test_id:
        return f"#{node.test_id}"
    return f'"{words}"' if words else next(iter(node.components), None)


def aimed_at(touched: Node, kind: str, graph: Graph) -> tuple[Node, str, bool]:
    """The node that an action was for, the words on it, and whether it is a control."""
    control = None if kind == "scroll" else next(filter(_is_control, graph.lineage(touched)), None)
    node = control or touched
    words = node.label or node.placeholder or node.text or ""
    if control and not words:
        texts = [each.text for each in islice(graph.walk(control), _MOST_SEARCHED) if each.text]
        # An icon or a badge often comes before the name.
        words = next((text for text in texts if len(text) > _LONGEST_BADGE), " ".join(texts))
    return node, words[:_LONGEST_NAME], control is not None


def _is_control(node: Node) -> bool:
    return node.pressable or node.input or node.role in ("button", "link")
