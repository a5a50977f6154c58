"""How many harmless edits of the example's screens heal, and how many breaking ones do.

python -m benchmarks.healing [--development] [--seed 1] [--cost]

Each edit has a copy of its screen and a flow. All flows pass once, all screens are edited, and all run again.
"""

import argparse
import json
import statistics
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.healing_edits import DEVELOPMENT, HELD_OUT, Case, cases

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.running import App, failure, shop_copy

SIGN_IN = """
- launch
- type: { into: { id: email }, text: ada@example.com }
- type: { into: { id: password }, text: correct-horse }
- tap: Sign in
- assert: { visible: { id: row-1 } }
"""
# The cart lives in memory, and its screen must have its buttons after any reload.
FULL_CART = "items: [{ id: 1, name: 'Amber Mug', category: 'Kitchen', price: 999, quantity: 1 }],"
FLOW = """
- open: /edits/e{number}?id=1
- settle: {{ timeoutMs: 20000 }}
- {action}
  timeoutMs: 400
after:
- answerAlert: {{ button: Cancel, optional: true, timeoutMs: 0 }}
- back: {{ optional: true, timeoutMs: 0 }}
"""


def write_screens(app: App, screens: list[str]) -> None:
    folder = app.root / "src" / "app" / "edits"
    folder.mkdir(exist_ok=True)
    for number, screen in enumerate(screens):
        (folder / f"e{number}.tsx").write_text(screen)


def run_all(app: App, flows: list[Path]) -> Iterator[dict]:
    app.passes(SIGN_IN, "--no-heal", header="config: { timeoutMs: 30000 }")
    return (json.loads(app.cli("flow", flow, "--json").stdout) for flow in flows)


def outcome(case: Case, result: dict, changed: bool) -> str:
    step = result["steps"][2]
    if step["healed"]:
        right = step["healed"]["after"].strip("{} \"'").removeprefix("id: ") in case.right
        return "healed" if right and changed and result["status"] == "pass" else "healed wrongly"
    return "passed unhealed" if step["status"] == "pass" else "failed"


def measure(edits: list[Case]) -> list[str]:
    with shop_copy(traps=False, up=False) as app:
        flows = []
        for number, case in enumerate(edits):
            typed = f"type: {{ into: {case.selector}, text: '12345' }}"
            action = typed if case.control.kind == "input" else f"tap: {case.selector}"
            flows.append(app.write_flow(FLOW.format(number=number, action=action), name=f"e{number}"))
        written = [flow.read_bytes() for flow in flows]
        write_screens(app, [case.before for case in edits])
        cart = app.root / "src" / "stores" / "cart.ts"
        cart.write_text(cart.read_text().replace("items: [],", FULL_CART))
        app.json("up")
        for case, result in zip(edits, run_all(app, flows), strict=True):
            assert result["status"] == "pass", (
                case.kind,
                case.control.id,
                result.get("error") or failure(result),
            )
        write_screens(app, [case.after for case in edits])
        results = list(run_all(app, flows))
        changed = [flow.read_bytes() != old for flow, old in zip(flows, written, strict=True)]
        return [outcome(*each) for each in zip(edits, results, changed, strict=True)]


def cost(rounds: int = 15) -> None:
    """What remembering adds to the example's longest flow."""
    times: dict[tuple[str, ...], list[float]] = {(): [], ("--no-heal",): []}
    with shop_copy(traps=False) as app:
        for _ in range(rounds):
            for flags, taken in times.items():
                steps = app.json("flow", "checkout", *flags)["steps"]
                taken.append(sum(step["durationMs"] for step in steps if step["kind"] != "launch"))
    on, off = map(statistics.median, times.values())
    print(f"steps take {on:.0f} ms remembering and {off:.0f} ms with --no-heal: {on / off:.2f} times as long")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true", help="the set that the rules may be tuned on")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cost", action="store_true", help="time the remembering instead")
    given = parser.parse_args()
    if given.cost:
        cost()
        return 0
    edits = cases(DEVELOPMENT, 2, given.seed) if given.development else cases(HELD_OUT, 4, given.seed)
    outcomes = measure(edits)
    tally = Counter((case.harmless, each) for case, each in zip(edits, outcomes, strict=True))
    for case, each in zip(edits, outcomes, strict=True):
        if each != ("healed" if case.harmless else "failed"):
            print(f"{'harmless' if case.harmless else 'BREAKING'}  {case.kind}: {case.right}: {each}")
    harmless = sum(case.harmless for case in edits)
    wrong = tally[False, "healed"] + tally[False, "healed wrongly"]
    print(f"harmless edits that healed: {tally[True, 'healed']} of {harmless}")
    print(f"breaking edits that healed: {wrong} of {len(edits) - harmless}")
    return int(wrong > 0 or tally[True, "healed wrongly"] > 0 or tally[True, "healed"] < 0.9 * harmless)


if __name__ == "__main__":
    sys.exit(main())
