"""Studio's API beside the command line, and what its Live page costs.

python -m benchmarks.studio
"""

import json
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from socket import SHUT_RDWR
from urllib.parse import quote, urlsplit

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.browsing import studio_of
from support.histories import History
from support.running import App, shop_copy

ROUNDS = 5


def send(link: str, name: str, given: dict[str, object]) -> HTTPConnection:
    address = urlsplit(link)
    connection = HTTPConnection(address.netloc)
    headers = {"Authorization": f"Bearer {address.fragment.removeprefix('key=')}"}
    connection.request("POST", f"/api/run/{quote(name)}", json.dumps(given), headers)
    return connection


def call(link: str, name: str, **given: object) -> None:
    with closing(send(link, name, given)) as connection:
        last = json.loads(connection.getresponse().read().splitlines()[-1])
    assert "result" in last and last["result"].get("status", "pass") == "pass", last


def median_ms(work: Callable[[], object]) -> float:
    work()
    times = []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        work()
        times.append((time.perf_counter() - began) * 1000)
    return statistics.median(times)


@contextmanager
def mirrored(link: str) -> Iterator[Callable[[str], None]]:
    """Gives a function that waits for a picture of the screen whose graph holds some text."""
    arrived, latest = threading.Condition(), [b""]

    def read() -> None:
        with suppress(OSError, HTTPException):
            for line in connection.getresponse():
                with arrived:
                    latest[0] = line
                    arrived.notify_all()

    def wait_for(text: str) -> None:
        with arrived:
            assert arrived.wait_for(lambda: text.encode() in latest[0], 60)

    with closing(send(link, "mirror", {})) as connection:
        reader = threading.Thread(target=read)
        reader.start()
        try:
            yield wait_for
        finally:
            connection.sock.shutdown(SHUT_RDWR)
            reader.join()


def listing(flows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        app = History(Path(folder))
        (app.dir / "flows").mkdir()
        for number in range(flows):
            (app.dir / "flows" / f"{number}.yaml").write_text("steps:\n" + "- tap: { id: next }\n" * 20)
        with studio_of(app) as link:
            print(f"list {flows} flows of 20 steps: {median_ms(lambda: call(link, 'list flows')):.0f} ms")


def driving(app: App, link: str) -> None:
    def compare(title: str, ours: float, other: float, beside: str) -> None:
        print(f"{title}: {ours:.0f} ms, {ours / other:.2f} times {beside} ({other:.0f} ms)")

    flow = str(app.write_flow("- run: login", "config: { timeoutMs: 60000 }"))

    def run() -> None:
        call(link, "flow", flow=flow)

    alone = median_ms(run)
    compare("a flow", alone, median_ms(lambda: app.json("flow", flow)), "the command")
    by_command = median_ms(lambda: app.json("perf", "report"))
    compare("a report", median_ms(lambda: call(link, "perf report")), by_command, "the command")

    def type_and_see(see: Callable[[str], object]) -> None:
        text = f"text-{time.monotonic_ns()}"
        call(link, "app act", steps=[f"type: {{ into: {{ id: email }}, text: {text} }}"], byHand=True)
        see(f'"value":"{text}"')

    call(link, "app act", steps=["launch"], byHand=True)
    unseen = median_ms(lambda: type_and_see(str))
    with mirrored(link) as wait_for:
        wait_for("mirror.screen")
        compare("typing until Live has it", median_ms(lambda: type_and_see(wait_for)), unseen, "the step")
        compare("a flow while Live looks", median_ms(run), alone, "the flow alone")


def main() -> None:
    for flows in (10, 1000):
        listing(flows)
    with shop_copy(traps=False) as app, studio_of(app) as link:
        driving(app, link)


if __name__ == "__main__":
    main()
