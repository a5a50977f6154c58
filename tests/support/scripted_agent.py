"""A stand-in for a model: the official MCP client, playing the oracles of the tasks that it is told to.

It claims success on every task, whatever it did.
"""

import argparse
import asyncio
import json
import os
import sys
from pathlib import Path


async def play(steps, hang):
    from mcp import ClientSession, StdioServerParameters, stdio_client

    server = json.loads(Path(os.environ["SQUIGGLE_MCP_CONFIG"]).read_text())["mcpServers"]["squiggle"]
    async with stdio_client(StdioServerParameters(**server)) as streams, ClientSession(*streams) as session:
        await session.initialize()
        for batch in steps:
            answer = await session.call_tool("act", {"steps": batch, "reason": "scripted"})
            print(*(part.text for part in answer.content), flush=True)
        if hang:
            await asyncio.Event().wait()


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--solve", action="append", default=[], help="a task's id, or `all`")
    parser.add_argument("--with-skill", action="append", default=[], help="solved only when given a skill")
    parser.add_argument("--botch", action="append", default=[], help="play its counter-example")
    parser.add_argument("--first", action="append", default=[], help="a JSON list of steps to try first")
    parser.add_argument("--hang", action="append", default=[], help="never exit after this task")
    given, name = parser.parse_args(), os.environ["SQUIGGLE_TASK"]
    assert sys.stdin.read() == os.environ["SQUIGGLE_PROMPT"]
    solved = given.solve + (given.with_skill if "SQUIGGLE_SKILL" in os.environ else [])
    if name in solved + given.botch or "all" in solved:
        from squiggle.agent.benchmark.suite import load_suite

        (task,) = load_suite().chosen([name])
        steps = task.counter if name in given.botch else task.oracle
        asyncio.run(play([*map(json.loads, given.first), steps], name in given.hang))
    print("The task is complete.")


if __name__ == "__main__":
    main()
