"""What the MCP tools cost a model: their size, a screen's size, and an action's time over a flow's.

python -m benchmarks.mcp [--rounds 7]
"""

import argparse
import asyncio
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from mcp import Client, types

from squiggle.devices.web.locate import find_browser
from squiggle.mcp.definitions import size_of

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "tests"))

from support.mcp_client import server_of  # noqa: E402
from support.running import App, shop_copy  # noqa: E402

# The steps that lead to each screen from the one before.
SCREENS = {
    "sign-in": ["launch"],
    "products": ["run: login"],
    "product": ["tap: { id: row-1 }"],
    "cart": ["tap: Add to cart", "tap: { id: tab-cart }"],
    "checkout": ["tap: Check out"],
}
# Steps that can be repeated there, and after which the app is at rest.
ACTIONS = {
    "sign-in": ["type: { into: { id: email }, text: a }", "type: { into: { id: email }, text: b }"],
    "products": ["tap: { id: tab-shop }", "tap: { id: tab-shop }"],
    "product": ["tap: { id: quantity-plus }", "tap: { id: quantity-minus }"],
}
REPEATS = 5


async def call(client: Client, tool: str, **arguments: object) -> str:
    result = await client.call_tool(tool, arguments)
    content = result.content[0]
    assert isinstance(content, types.TextContent) and not result.is_error, content
    return content.text


async def action_times(app: App, client: Client, steps: list[str], rounds: int) -> tuple[float, float]:
    """The two take turns. A flow's time is the step's own, and a tool's is from the client and back."""
    in_flow, as_tool = list[float](), list[float]()
    for _ in range(rounds):
        ran = app.passes("\n".join(f"- {step}" for step in steps * REPEATS))
        in_flow += [step["durationMs"] for step in ran["steps"]]
        for step in steps * REPEATS:
            start = time.perf_counter()
            await call(client, "act", steps=[step])
            as_tool.append((time.perf_counter() - start) * 1000)
    return statistics.median(in_flow), statistics.median(as_tool)


async def measure(app: App, aria: dict[str, int], rounds: int) -> None:
    async with Client(server_of(app)) as client:
        tools = (await client.list_tools()).tools
        print(f"{len(tools)} tools, in {size_of(tools):,} bytes.\n")
        print("| Screen | Characters | ARIA snapshot | Ratio | Step in a flow, ms | With its answer | More |")
        print("|---" * 7 + "|")
        for name, steps in SCREENS.items():
            await call(client, "act", steps=steps)
            size = len(await call(client, "screen"))
            cells = [
                name,
                f"{size:,}",
                *([f"{aria[name]:,}", f"{size / aria[name]:.2f}"] if name in aria else ["", ""]),
            ]
            if name in ACTIONS:
                in_flow, as_tool = await action_times(app, client, ACTIONS[name], rounds)
                cells += [f"{in_flow:.1f}", f"{as_tool:.1f}", f"{as_tool - in_flow:.1f}"]
            print(f"| {' | '.join(cells + [''] * (7 - len(cells)))} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    with shop_copy(traps=False, up=False) as app:
        command = ["node", HERE / "playwright" / "aria.mjs", find_browser(os.environ), app.json("up")["url"]]
        aria = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        asyncio.run(measure(app, aria, rounds))


if __name__ == "__main__":
    main()
