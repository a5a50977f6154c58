import os
import subprocess
import sys

import psutil
import pytest

from support.running import failure, shop_copy

RUNS = 200


@pytest.mark.slow
@pytest.mark.timeout(3600)
def test_checkout_never_fails_on_a_busy_machine_and_the_relay_does_not_grow():
    with shop_copy(traps=False) as app:
        relay = psutil.Process(app.json("up")["relayPid"])
        burners = [
            subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(os.cpu_count())
        ]
        failures, megabytes = [], []
        try:
            for _ in range(RUNS):
                result = app.run("- run: checkout")
                failures += filter(None, [failure(result)])
                megabytes.append(relay.memory_info().rss / 1e6)
        finally:
            for burner in burners:
                burner.kill()
                burner.wait()
    print(
        f"{len(failures)} of {RUNS} failed; relay MB every 20 runs:",
        [round(each) for each in megabytes[19::20]],
    )
    assert not failures
    assert megabytes[-1] < megabytes[RUNS // 4] * 1.1
