"""Projects whose recordings are written by hand, for what no real run can be made to do on demand."""

import os
from datetime import UTC, datetime
from itertools import count

import msgspec

from squiggle.host.run import run_operation
from squiggle.model import events
from squiggle.ops.catalogue import operations
from squiggle.store.library import Recordings
from support.running import App

NOON = datetime(2024, 3, 4, 12, tzinfo=UTC).timestamp() * 1000
SCREEN = (
    events.Node(0, children=(1, 3, 4, 5)),
    events.Node(1, children=(2,), test_id="save", pressable=True, source="src/Form.tsx:9:5"),
    events.Node(2, text="Save"),
    events.Node(3, text="Plain words"),
    events.Node(4, label="Name", input=True),
    events.Node(5, label="Home", pressable=True, selected=True),
)
_serial = count()


class Script:
    """A recording's events. Each is added `after` some milliseconds."""

    def __init__(self, flow=None, *, at=NOON, flags=(), **attached):
        began = datetime.fromtimestamp(at // 1000, UTC)
        self.run_id = f"{began:%Y%m%d-%H%M%S}-{int(at % 1000):03}-{os.getpid() % 256:02x}{next(_serial):04x}"
        self.flow, self.now, self.events = flow, at, []
        about = {"epoch": "a", "platform": "web", "sdk": "0", "dev": True, "viewport": (390, 844), **attached}
        self.add(events.Attached(**about)).add(events.Patch(nodes=SCREEN))
        if flow:
            self.add(events.RunStarted(self.run_id, flow, flags))

    def add(self, event, after=0):
        self.now += after
        self.events.append(msgspec.structs.replace(event, t=self.now, seq=len(self.events) + 1))
        return self

    def visit(self, screen, after=0):
        return self.add(events.Route(screen), after)

    def track(self, name, after=0):
        return self.add(events.Track(name), after)

    def user(self, name, after=0):
        return self.add(events.Identify(name), after)

    def tap(self, node=2, after=0, driven=False):
        return self.add(events.Interaction("tap", node, driven=driven), after)

    def redraw(self, after=0):
        return self.add(events.Patch(nodes=(events.Node(3, text=f"Words {len(self.events)}"),)), after)

    def idle(self, ms):
        for _ in range(ms // 500):
            self.add(events.Frames(30, 0, 17), 500)
        return self

    def fetch(self, url, ms=10, method="GET", status=200, after=0):
        number = len(self.events)
        return self.add(events.Request(number, method, url), after).add(
            events.Response(number, ms, status), ms
        )

    def render(self, name, updates, causes, after=0):
        rendered = events.Rendered(name, f"src/{name}.tsx:3:1", updates=updates, ms=1.5, causes=causes)
        return self.add(events.Commit((rendered,)), after)

    def step(self, title, ms=10):
        index = len(self.events)
        self.add(events.StepStarted(index, "tap", title, "flow.yaml", 3))
        return self.add(events.StepEnded(index, "pass", ms), ms)


class History(App):
    def __init__(self, root):
        super().__init__(root)
        self.dir = root / ".squiggle"
        self.dir.mkdir(parents=True, exist_ok=True)
        (root / "package.json").write_text("{}")
        self.library = Recordings(self.dir)
        self.updates = []

    def start_recording(self, script, name=None):
        writer = self.library.start(name or script.run_id, named=name is not None, run_id=script.run_id)
        for event in script.events:
            writer.append(event)
        return writer

    def keep(self, script, name=None, status="pass"):
        if script.flow:
            script.add(events.RunEnded(script.run_id, status, 1))
        with self.start_recording(script, name) as writer:
            return writer.path

    def call(self, command, **given):
        """As the command line does, without its process."""
        made = operations()[command].input(**given)
        return run_operation(command, made, cwd=self.root, env=self.env, emit=self.updates.append)

    def sql(self, query):
        return [tuple(row.values()) for row in self.call("perf sql", query=query, limit=100_000).rows]
