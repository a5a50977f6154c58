"""How soon `crawl` covers the example's routes and finds a planted crash, seed by seed.

python -m benchmarks.crawl [--seeds 10] [--steps 200] [--duration 60s]
"""

import argparse
import json
import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.planting import LOGIN, PLANTED, plant_crash
from support.running import shop_copy


def row(seed: int, result: dict) -> dict:
    covered, last = result["coverage"], result["screens"][-1]
    crash = next((each for each in result["crashes"] if PLANTED in each["message"]), None)
    controls = [control for screen in result["screens"] for control in screen["controls"]]
    return {
        "seed": seed,
        "routes": covered["routesReached"] / covered["routesKnown"],
        "last route, step": last["step"],
        "last route, s": last["ms"] / 1000,
        "crash, step": crash and crash["step"],
        "crash, s": crash and crash["ms"] / 1000,
        "flow's steps": len(crash["flow"]["steps"]) if crash and crash["flow"]["verified"] else None,
        "sign-out presses": sum(each["uses"] for each in controls if "Sign out" in each["description"]),
        "replays, s": result["replayMs"] / 1000,
    }


def show(values: list) -> None:
    cells = ("-" if each is None else each if isinstance(each, str) else f"{each:.3g}" for each in values)
    print("".join(f"{cell:>18}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--steps", default="200")
    parser.add_argument("--duration", default="60s")
    given, rows = parser.parse_args(), []
    with shop_copy(traps=False, up=False) as app:
        plant_crash(app.root)
        app.json("up")
        for seed in range(1, given.seeds + 1):
            bounds = ("--steps", given.steps, "--duration", given.duration)
            done = app.cli("crawl", *LOGIN, "--seed", seed, *bounds, "--json")
            assert done.returncode in (0, 1), done.stderr
            rows.append(row(seed, json.loads(done.stdout)))
            if seed == 1:
                show(list(rows[0]))
            show(list(rows[-1].values()))
    columns = [[each[name] for each in rows if each[name] is not None] for name in list(rows[0])[1:]]
    show(["median", *(statistics.median(each) if each else None for each in columns)])
    print(f"90% of the routes: {sum(each['routes'] >= 0.9 for each in rows)} of {len(rows)} seeds")
    print(f"The crash: {sum(each['crash, step'] is not None for each in rows)} of {len(rows)} seeds")


if __name__ == "__main__":
    main()
