"""How long the commands that need no app take, as multiples of a bare `python -c pass`.

    python benchmarks/startup.py [--commands 80]

With --commands, a copy of the package is measured whose catalogue is filled up to that many.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import squiggle
from squiggle.ops.catalogue import operations

ROUNDS = 30
COMMANDS = (
    "--help",
    "flow --help",
    "explain 5",
    "--schema-json",
    "license",
    "licenses",
    "__complete fish flow c",
)
IMPORTS = """
from typing import Annotated, Literal
from squiggle.model.base import Record
from squiggle.ops.catalogue.options import DeviceInput
from squiggle.ops.operation import Operation, ProjectInput, argument, option
OPERATIONS = []
"""
FILLER = """
class Input{n}({base}, kw_only=True):
    "Stand in for a command."
    name: Annotated[str, argument("Name {n}.")]
    limit: Annotated[int, option("Limit {n}.")] = 10
    since: Annotated[str | None, option("Since {n}.")] = None
    order: Annotated[Literal["up", "down"], option("Order {n}.")] = "up"
class Row{n}(Record, kw_only=True):
    name: str
    value: float | None
class Result{n}(Record, kw_only=True):
    rows: list[Row{n}]
OPERATIONS.append(Operation(name="family{family} leaf{n}", input=Input{n}, result=Result{n}, run="", view=""))
"""


def filled_copy(folder: Path, commands: int) -> None:
    package = shutil.copytree(Path(squiggle.__file__).parent, folder / "squiggle")
    families: dict[int, str] = {}
    for n in range(commands - len(operations())):
        family, base = n // 5, "ProjectInput" if n % 4 else "DeviceInput"
        families[family] = families.get(family, IMPORTS) + FILLER.format(n=n, family=family, base=base)
    for family, source in families.items():
        (package / f"ops/catalogue/filler{family}.py").write_text(source)


def measure(env: dict[str, str]) -> dict[str, list[float]]:
    script = str(Path(sys.executable).with_name("squiggle"))
    lines = {"python -c pass": [sys.executable, "-c", "pass"]}
    lines |= {f"squiggle {words}": [script, *words.split()] for words in COMMANDS}
    times: dict[str, list[float]] = {name: [] for name in lines}
    for _ in range(1 + ROUNDS):
        for name, line in lines.items():
            start = time.perf_counter()
            subprocess.run(line, env=env, stdout=subprocess.DEVNULL, check=True)
            times[name].append((time.perf_counter() - start) * 1000)
    return {name: taken[1:] for name, taken in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commands", type=int, default=0)
    commands = max(parser.parse_args().commands, len(operations()))
    with tempfile.TemporaryDirectory() as folder:
        filled_copy(Path(folder), commands)
        # An installed package has its bytecode, which the first round writes.
        cached = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{folder}/bytecode"}
        times = measure({**os.environ, **cached, "PYTHONPATH": folder})
    bare = statistics.median(times["python -c pass"])
    print(f"{commands} commands, {ROUNDS} interleaved rounds: median (quartiles)")
    for name, taken in times.items():
        low, median, high = statistics.quantiles(taken)
        print(f"{name:32} {median:5.0f} ms ({low:.0f} to {high:.0f})  {median / bare:4.1f}x")


if __name__ == "__main__":
    main()
