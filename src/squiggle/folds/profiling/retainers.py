"""What keeps objects alive: their shortest strong paths from a root."""

import re

import numpy as np
from numpy.typing import NDArray

from squiggle.folds.profiling.heap import Heap, Integers, printable
from squiggle.model.profiling import Hop, RetainerPath

_UNREACHED, _ROOT = -1, -2
# Below this, a plain loop is quicker than numpy. A linked list has one node on each of a million levels.
_WIDE = 48
# Paths that end in the same hops count as one.
_COMPARED_HOPS = 5
_FIRST_HOPS, _LAST_HOPS = 8, 12
_GLOBAL = "[JSGlobalObject]"
_DIGIT = re.compile(r"\d")


def retainer_paths(heap: Heap, nodes: Integers, most: int) -> list[RetainerPath]:
    """The ways in which `nodes` are held, those that hold the most bytes first."""
    via = _shortest_paths(heap)
    nodes = nodes[via[nodes] >= 0]
    parents = np.where(via >= 0, np.searchsorted(heap.first_edges, via, "right") - 1, 0)
    shapes, current = np.zeros(len(nodes), np.int64), nodes
    for _ in range(_COMPARED_HOPS):
        edges = via[current].clip(0)
        labels, inverse = np.unique(
            np.where(heap.numbered[edges], -1, heap.labels[edges]), return_inverse=True
        )
        # A key with a digit is an entry of a table, and all entries are alike.
        fixed = [
            each if each >= 0 and not _DIGIT.search(heap.strings[each]) else -1 for each in labels.tolist()
        ]
        current = parents[current]
        shapes = (shapes * 1_000_003 + np.array(fixed, np.int64)[inverse]) * 998_244_353 + heap.classes[
            current
        ]
    _, examples, groups = np.unique(shapes, return_index=True, return_inverse=True)
    counts, sizes = np.bincount(groups), np.bincount(groups, heap.sizes[nodes])
    return [
        RetainerPath(
            count=int(counts[group]),
            bytes=int(sizes[group]),
            hops=_hops(heap, via, parents, int(nodes[examples[group]])),
        )
        for group in np.lexsort((-counts, -sizes))[:most]
    ]


def _shortest_paths(heap: Heap) -> Integers:
    """The edge by which each node is reached. A path from the app's globals is preferred to any other."""
    strong = _strong_edges(heap)
    via = np.full(len(heap.ids), _UNREACHED)
    via[0] = _ROOT
    plain = strong & ~heap.of_class("(roots)", "(compiled code)", "(object shape)")[heap.targets]
    _spread(heap, via, plain, np.array([0]))
    open_edges = np.flatnonzero(strong & (via == _UNREACHED)[heap.targets])
    owners = np.zeros(len(via), bool)
    owners[np.searchsorted(heap.first_edges, open_edges, "right") - 1] = True
    _spread(heap, via, strong, np.flatnonzero(owners & (via != _UNREACHED)))
    return via


def _strong_edges(heap: Heap) -> NDArray[np.bool_]:
    strong: NDArray[np.bool_] = (np.array(heap.edge_kinds) != "weak")[heap.edge_types]
    # V8 links a WeakMap's value from its key and from the map's table. Only the key keeps it alive.
    paired = np.array([" pair in WeakMap" in text for text in heap.strings])
    edges = np.flatnonzero(paired.take(heap.labels, mode="clip") & ~heap.numbered)
    owners = np.searchsorted(heap.first_edges, edges, "right") - 1
    strong[edges[heap.of_class("(array)", "(system)")[owners]]] = False
    return strong


def _spread(heap: Heap, via: Integers, usable: NDArray[np.bool_], frontier: Integers) -> None:
    first, targets, allowed, reached = heap.first_edges.data, heap.targets.data, usable.data, via.data
    while len(frontier):
        counts = heap.edge_counts[frontier]
        edges = np.repeat(heap.first_edges[frontier] - np.cumsum(counts) + counts, counts)
        edges += np.arange(len(edges))
        edges = edges[usable[edges] & (via[heap.targets[edges]] == _UNREACHED)][::-1]
        found = heap.targets[edges]
        via[found] = edges
        frontier = found[via[found] == edges][::-1]
        if len(frontier) < _WIDE:
            level = frontier.tolist()
            while 0 < len(level) < _WIDE:
                level, previous = [], level
                for node in previous:
                    for edge in range(first[node], first[node + 1]):
                        if allowed[edge] and reached[targets[edge]] == _UNREACHED:
                            reached[targets[edge]] = edge
                            level.append(targets[edge])
            frontier = np.array(level, np.int64)


def _hops(heap: Heap, via: Integers, parents: Integers, node: int) -> list[Hop]:
    chain, above = [], parents.data
    while node:
        chain.append(node)
        # What holds the global object is of no interest.
        node = 0 if _GLOBAL in heap.constructors[heap.classes[node]] else above[node]
    chain.reverse()
    left_out = len(chain) - _FIRST_HOPS - _LAST_HOPS
    if left_out <= 1:
        return [_hop(heap, via, each) for each in chain]
    return [
        *(_hop(heap, via, each) for each in chain[:_FIRST_HOPS]),
        Hop(via="", name=f"({left_out:,} more)"),
        *(_hop(heap, via, each) for each in chain[-_LAST_HOPS:]),
    ]


def _hop(heap: Heap, via: Integers, node: int) -> Hop:
    label, name = int(heap.labels[via[node]]), heap.constructors[heap.classes[node]]
    if name == "(roots)":
        name = printable(heap.strings[heap.names[node]]) or name
    key = str(label) if heap.numbered[via[node]] else printable(heap.strings[label][:200])
    return Hop(via=f"[{key}]" if key.isdigit() else key, name=name)
