"""`perf heapdiff` of two 130 MB snapshots: its time and peak memory, beside loading them with `json`.

The snapshots are generated in V8's format, with about four edges a node and a planted leak.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MEGABYTES = 130
NODES = 1_220_000
LEAKED = 40_000
STRINGS = 350_000
CONSTRUCTORS = 3000
RUNS = 3
META = {
    "node_fields": ["type", "name", "id", "self_size", "edge_count", "trace_node_id", "detachedness"],
    "node_types": [["hidden", "array", "string", "object", "code", "closure"]],
    "edge_fields": ["type", "name_or_index", "to_node"],
    "edge_types": [["context", "element", "property", "internal", "hidden", "shortcut", "weak"]],
}


def write_snapshot(path, leaked):
    import numpy as np

    def rows(*columns):
        table, row = np.column_stack(columns), ",".join(["%d"] * len(columns)) + "\n"
        pieces = np.array_split(table, 50)
        return ",".join(",".join([row] * len(piece)) % tuple(piece.ravel().tolist()) for piece in pieces)

    random, stride = np.random.default_rng(7), len(META["node_fields"])
    kinds = random.integers(0, 6, NODES)
    names = np.where(kinds == 2, random.integers(1, STRINGS, NODES), random.integers(1, CONSTRUCTORS, NODES))
    sizes, counts = random.integers(4, 60, NODES) * 4, random.geometric(0.25, NODES)
    counts[0] = 200
    total = int(counts.sum())
    edges = [random.integers(low, high, total) for low, high in ((0, 7), (1, 40_000), (0, NODES))]
    # The root's first edge leads to the last node, which holds the leak.
    edges[0][0], edges[2][0] = 2, NODES - 1
    counts[-1] += leaked

    def extend(column, added):
        return np.concatenate([column, np.broadcast_to(added, leaked)])

    numbers, zeros = np.arange(leaked), np.zeros(NODES + leaked, int)
    ids = np.arange(NODES + leaked) * 2 + 1
    nodes = rows(extend(kinds, 3), extend(names, 0), ids, extend(sizes, 48), extend(counts, 0), zeros, zeros)
    links = rows(extend(edges[0], 1), extend(edges[1], numbers), extend(edges[2], NODES + numbers) * stride)
    strings = ["LeakedReceipt", *(f"Name{n}" + "x" * (n % 90) for n in range(1, STRINGS))]
    header = json.dumps({"meta": META, "node_count": NODES + leaked, "edge_count": total + leaked})
    Path(path).write_text(
        f'{{"snapshot":{header},\n"nodes":[{nodes}],\n"edges":[{links}],\n"strings":{json.dumps(strings)}}}'
    )


def measure(command, cwd):
    """Its output, its seconds by the clock and on the CPU, and its peak memory in MB."""
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def main():
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        (root / ".squiggle").mkdir()
        (root / ".squiggle/config.jsonc").write_text("{}")
        (root / "package.json").write_text("{}")
        for name, leaked in (("before", 0), ("after", LEAKED)):
            # In a process of its own: a child's peak memory starts from its parent's.
            subprocess.run([sys.executable, __file__, root / name, str(leaked)], check=True)
        sizes = [(root / name).stat().st_size / 1e6 for name in ("before", "after")]
        assert min(sizes) >= MEGABYTES, sizes
        print(f"snapshots of {sizes[0]:.0f} and {sizes[1]:.0f} MB, load average {os.getloadavg()[0]:.1f}")

        diff = [sys.executable, "-m", "squiggle", "perf", "heapdiff", "before", "after", "--json"]
        best = min((measure(diff, root) for _ in range(RUNS)), key=lambda run: run[1])
        result = json.loads(best[0])
        assert (result["retained"], result["retainers"][0]["count"]) == ("LeakedReceipt", LEAKED)
        load = "import json; both = [json.load(open(name)) for name in ('before', 'after')]"
        plain = measure([sys.executable, "-c", load], root)
        for title, (_, seconds, cpu, peak) in (("perf heapdiff", best), ("json.load alone", plain)):
            print(f"{title:16} {seconds:5.2f} s  ({cpu:.2f} s of CPU)  {peak:5.0f} MB at its peak")


if __name__ == "__main__":
    write_snapshot(sys.argv[1], int(sys.argv[2])) if sys.argv[1:] else main()
