"""Naming what a person or Squiggle did, in words that stay the same from run to run."""

from itertools import islice

from squiggle.folds.graph import Graph
from squiggle.model.events import Interaction, Node

_LONGEST_NAME = 60
_MOST_SEARCHED = 50


def action_name(event: Interaction, graph: Graph) -> str:
    # A printable key may be part of a secret, and the text typed is no part of the action.
    key = event.key if event.key and len(event.key) > 1 else None
    touched = graph.nodes.get(-1 if event.node is None else event.node)
    return " ".join(filter(None, (event.kind, key, _target(touched, event, graph) if touched else None)))


def _target(touched: Node, event: Interaction, graph: Graph) -> str | None:
    node = touched
    if event.kind != "scroll":
        node = next((each for each in graph.lineage(touched) if each.pressable or each.input), touched)
    if node.test_id:
        return f"#{node.test_id}"
    inside = () if event.kind == "scroll" else islice(graph.walk(node), _MOST_SEARCHED)
    words = (
        node.label or node.placeholder or node.text or next((each.text for each in inside if each.text), "")
    )
    return f'"{words[:_LONGEST_NAME]}"' if words else next(iter(node.components), None)
