"""What `bisect` spends on each commit beyond its flow, on a 16-commit history of the example.

python -m benchmarks.bisect
"""

import os
import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import commits
from support.running import shop_copy

SLOWDOWN_MS = 3000


def main() -> None:
    with shop_copy(traps=False) as app:
        shas = commits.plant(app.root, SLOWDOWN_MS)
        commits.git(app.root, "checkout", shas[0])
        usual = app.json("bench", "patient", "--runs", 3)["benchmark"]["recorded"]["flowMs"]
        commits.git(app.root, "checkout", "main")
        result = app.json(
            "bisect", "patient", "--good", shas[0], "--budget-ms", round(usual + SLOWDOWN_MS / 2)
        )
    assert result["culprit"]["sha"] == shas[commits.SLOW]
    first, *later = (
        (trial["elapsedMs"] - sum(trial["finding"]["runsMs"])) / 1000
        for trial in result["trials"]
        if trial["finding"]["judgement"] != "skipped"
    )
    print(f"load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    print(f"{result['runs']} runs of {len(result['trials'])} commits in {result['elapsedMs'] / 1000:.0f} s")
    print(f"beyond the flow: {first:.1f} s for the first commit, which copies node_modules")
    print(f"then a median of {statistics.median(later):.1f} s, and at most {max(later):.1f} s")


if __name__ == "__main__":
    main()
