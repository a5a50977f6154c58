"""How long `benchmark run --reference` takes once its app is warm.

python -m benchmarks.agent_suite
"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from squiggle.agent.benchmark.example import copy_folder
from support.benchmarking import benchmark_env
from support.running import App


def main() -> None:
    with benchmark_env() as env, tempfile.TemporaryDirectory() as folder:
        (Path(folder) / ".squiggle").mkdir()
        (Path(folder) / "package.json").write_text("{}")
        app = App(Path(folder), env)
        app.json("benchmark", "run", "--reference", "--task", "sign-in")
        App(copy_folder(env), env).json("up")
        began = time.monotonic()
        run = app.json("benchmark", "run", "--reference")
        print(f"{run['passed']} of {run['total']} tasks in {time.monotonic() - began:.1f} s (aim: 60 s)")


if __name__ == "__main__":
    main()
