"""What the SDK adds to a React commit in which one row changes among 5,000 nodes.

python -m benchmarks.commits
"""

import asyncio
import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.inside import inside
from support.running import App, shop_copy

COMMITS = 300
# Times the hook in which the SDK follows a commit, and the encoding and sending of what it found.
TIMED = """(async () => {
  const hook = __REACT_DEVTOOLS_GLOBAL_HOOK__, follow = hook.onCommitFiberRoot;
  const { send } = WebSocket.prototype, { stringify } = JSON, times = [];
  let spent = 0, encodingSince = 0;
  hook.onCommitFiberRoot = (...args) => {
    const start = performance.now();
    follow(...args);
    spent += performance.now() - start;
  };
  JSON.stringify = (...args) => ((encodingSince = performance.now()), stringify(...args));
  WebSocket.prototype.send = function (text) {
    send.call(this, text);
    spent += performance.now() - encodingSince;
  };
  for (let commit = 0; commit < %d; commit++) {
    spent = 0;
    document.querySelector('[data-testid=change]').click();
    await new Promise((done) => setTimeout(done, 5));
    times.push(spent);
  }
  return times;
})()"""


async def measure(copy: App, build: str) -> None:
    async with inside(copy, build) as app:
        await app.passes("- open: /traps/big\n- assert: { exists: { id: value-3 }, timeoutMs: 30000 }")
        times = await app.evaluate(TIMED % COMMITS)
        await app.passes(f"- assert: {{ exists: {{ id: value-3, text: 'value: {COMMITS}' }} }}")
        slow = statistics.quantiles(times, n=20)[-1]
        print(
            f"{build}: {statistics.mean(times):.2f} ms a commit on average, 95% under {slow:.1f} ms, "
            f"with {len(app.live.state.graph)} nodes"
        )


if __name__ == "__main__":
    with shop_copy(up=False) as copy:
        for build in ("development", "production"):
            asyncio.run(measure(copy, build))
