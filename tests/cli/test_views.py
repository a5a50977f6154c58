import base64
import io

import pytest

from squiggle.cli.abilities import Abilities
from squiggle.cli.terminal import Terminal
from squiggle.cli.views import run, screen
from squiggle.model.results import FlowStarted, NearMatch, RunResult, StepFinished, StepResult
from squiggle.model.screen import Screen, ScreenItem


def step(line, title, status="pass", **more):
    return StepResult(index=line, kind="tap", title=title, status=status, file="buy.yaml", line=line, **more)


FAILED = RunResult(
    run_id="r1",
    flow="buy",
    file="buy.yaml",
    device="web",
    status="fail",
    duration_ms=2650,
    screenshot=".squiggle/runs/r1.png",
    recording=".squiggle/runs/r1.sqrec",
    notes=["--direct-scroll overruled the flow's config"],
    steps=[
        step(1, "open /cart", duration_ms=600, phases={"act": 20, "settle": 580}),
        step(2, "tap #more", duration_ms=10, depth=1, notes=["scrolled into view"]),
        step(3, "tap #add", duration_ms=40),
        step(
            4,
            'tap "Pay"',
            "fail",
            duration_ms=2000,
            message='Nothing matches "Pay".',
            waits=["not found (3 times)", "a request was open"],
            nearest=[NearMatch(description='button "Pay now"', source="src/Cart.tsx:31")],
        ),
        step(5, "assert route", "skipped"),
    ],
)


@pytest.fixture
def draw(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def draw(show, result, updates=(), **abilities):
        stream = io.StringIO()
        terminal = Terminal(stream, Abilities(**abilities), app_root=lambda: tmp_path.resolve() / "app")
        for update in updates:
            run.follow(terminal, update)
        show(terminal, result)
        return stream.getvalue()

    return draw


UPDATES = [
    FlowStarted(run_id="r1", flow="buy", device="web"),
    *(StepFinished(run_id="r1", step=each) for each in FAILED.steps),
]


def test_a_failed_run(draw):
    assert (
        draw(run.show, FAILED, UPDATES, unicode=True)
        == """\
buy  on web
  ✓  600 ms  open /cart
  ✓   10 ms    tap #more  scrolled into view
  ✓   40 ms  tap #add
  ✗   2.0 s  tap "Pay"
  ○          assert route

✗ tap "Pay"  app/buy.yaml:4
  Nothing matches "Pay".

  waited      not found (3 times)
              a request was open

  nearest     button "Pay now"  src/Cart.tsx:31

  screenshot  app/.squiggle/runs/r1.png

✗ buy failed in 2.6 s  5 steps · 1 failed · 1 skipped
  • --direct-scroll overruled the flow's config
  recording  app/.squiggle/runs/r1.sqrec

Slowest steps
   2.0 s  ████████████████████  tap "Pay"
  600 ms  ██████                open /cart  settle 580 ms
   40 ms  ▍                     tap #add
"""
    )


def test_without_unicode_all_is_ascii_and_the_verdicts_differ(draw):
    text = draw(run.show, FAILED, UPDATES)
    assert text.isascii()
    assert [line[2] for line in text.splitlines()[3:6]] == ["+", "x", "-"]


def test_the_screenshot_is_drawn_below_its_path(draw, tmp_path):
    picture = tmp_path / "app" / FAILED.screenshot
    picture.parent.mkdir(parents=True)
    picture.write_bytes(b"\x89PNG")
    text = draw(run.show, FAILED, images="iterm")
    assert "r1.png\n  \x1b]1337;File=inline=1;size=4;" in text
    assert f":{base64.b64encode(picture.read_bytes()).decode()}\a" in text


def test_a_screen(draw):
    items = [
        ScreenItem(depth=0, kind="heading", text="Sign in"),
        ScreenItem(depth=0, kind="list"),
        ScreenItem(depth=1, kind="input", value="ada", states=["focused"], selector="{id: email}"),
        ScreenItem(depth=1, kind="button", text="Go", selector="Go", source="SignIn.tsx:9"),
        ScreenItem(depth=0, kind="text", text="long " * 20),
    ]
    assert (
        draw(screen.show, Screen(route="sign-in", path="/sign-in", items=items, out_of_view=12), unicode=True)
        == f"""\
sign-in  /sign-in
  heading "Sign in"
  list
  │ input = "ada" [focused]  {{id: email}}
  │ button "Go"              Go  SignIn.tsx:9
  text "{"long " * 11}long…"
  … 1 long text shortened. --json has every word.
  … 12 more out of view. Scroll to see the rest.
"""
    )


def test_an_empty_screen_names_the_next_command(draw):
    assert "squiggle doctor" in draw(screen.show, Screen(route=None, path=None, items=[], out_of_view=0))
