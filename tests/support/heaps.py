"""Heap snapshots written by hand, in V8's format."""

import json

NODE_TYPES = [
    "hidden",
    "array",
    "string",
    "object",
    "code",
    "closure",
    "regexp",
    "number",
    "native",
    "synthetic",
]
EDGE_TYPES = ["context", "element", "property", "internal", "hidden", "shortcut", "weak"]
META = {
    "node_fields": ["type", "name", "id", "self_size", "edge_count", "detachedness"],
    "node_types": [NODE_TYPES],
    "edge_fields": ["type", "name_or_index", "to_node"],
    "edge_types": [EDGE_TYPES],
}


def snapshot(nodes, edges):
    """`nodes` are (type, name, size), the root first. `edges` are (from, type, label, to)."""
    strings, flat_nodes, flat_edges, owned = {}, [], [], {}
    for source, *edge in edges:
        owned.setdefault(source, []).append(edge)
    for index, (kind, name, size) in enumerate(nodes):
        own = owned.get(index, ())
        flat_nodes += [
            NODE_TYPES.index(kind),
            strings.setdefault(name, len(strings)),
            2 * index + 1,
            size,
            len(own),
            0,
        ]
        for how, label, target in own:
            key = label if isinstance(label, int) else strings.setdefault(label, len(strings))
            flat_edges += [EDGE_TYPES.index(how), key, target * len(META["node_fields"])]
    header = {"meta": META, "node_count": len(nodes), "edge_count": len(edges)}
    return json.dumps(
        {"snapshot": header, "nodes": flat_nodes, "edges": flat_edges, "strings": [*strings]}
    ).encode()
