"""`bisect` and `bakeoff` on a history of the example, with real Metro and a browser or the native host."""

import json
import signal
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from native.host.apps import on_phones
from squiggle.project.app import load_project
from support import commits
from support.commits import FAILING, SCREEN, SLOW, UNBUNDLED, git, state_of
from support.running import shop_copy

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]

# Wide apart, so that a busy machine does not cross the budget.
SLOWDOWN_MS, BUDGET_MS = 14_000, 11_000


@pytest.fixture(scope="module")
def history():
    with shop_copy(traps=False, up=False) as app:
        app.shas = commits.plant(app.root, SLOWDOWN_MS)
        # As `init` does, this writes .env.local.
        load_project(app.root).identity()
        yield app


@pytest.fixture
def app(history):
    """Whatever the test does, the checkout and .git stay as they are."""
    before = state_of(history.root)
    yield history
    assert state_of(history.root) == before


@contextmanager
def branch(app, name, change):
    """Two commits after the good one, of which the second has the change. The checkout stays on it."""
    git(app.root, "checkout", "-b", name, app.shas[0])
    try:
        commits.commit(app.root, "Nothing")
        change()
        yield commits.commit(app.root, name)
    finally:
        git(app.root, "checkout", "--force", "main")


def test_a_planted_failure(app):
    result = app.json("bisect", "patient", "--good", "main~16")
    assert (result["commits"], result["culprit"]["sha"]) == (16, app.shas[FAILING])
    skipped = [each for each in result["trials"] if each["finding"]["judgement"] == "skipped"]
    assert [each["commit"]["sha"] for each in skipped] == [app.shas[UNBUNDLED]]


def test_a_planted_slowdown_and_its_hunk(app):
    result = app.json("bisect", "patient", "--good", "main~16", "--budget-ms", BUDGET_MS, "--hunks")
    assert result["culprit"]["sha"] == app.shas[SLOW]
    guilty, *others = result["hunks"]
    assert (guilty["file"], guilty["without"]["judgement"]) == (SCREEN, "good")
    assert guilty["accountsForMs"] > result["slowdownMs"] / 2
    assert [each["without"]["judgement"] for each in others] == ["bad", "bad"]


@pytest.mark.parametrize("build", ["development", "production"])
def test_an_app_that_throws_as_it_loads_is_bad(history, build):
    def throw():
        commits.edit(history.root / commits.API, "export ", "boom();\nexport ")

    with branch(history, f"throws-{build}", throw) as sha:
        result = history.json("bisect", "patient", "--good", "HEAD~", "--build", build)
    assert result["culprit"]["sha"] == sha


@pytest.mark.parametrize("build", ["development", "production"])
def test_a_commit_whose_bundle_reaches_into_the_checkout_is_not_judged(history, build):
    def reach():
        source = json.dumps(str(history.root / "src"))
        with (history.root / "metro.config.js").open("a") as config:
            config.write(
                f"config.watchFolders = [__dirname, {source}];\n"
                "config.resolver.resolveRequest = (context, name, platform) => name === '@/lib/theme'\n"
                f"  ? {{ type: 'sourceFile', filePath: {source} + '/lib/validation.ts' }}\n"
                "  : context.resolveRequest(context, name, platform);\n"
            )

    with branch(history, f"reaches-{build}", reach):
        result = history.json("bisect", "patient", "--good", "HEAD~", "--build", build, exits=1)
    assert (result["outcome"], result["culprit"]) == ("untestable", None)
    assert "validation.ts from the checkout" in result["trials"][0]["finding"]["reason"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_is_left_after_a_signal(app, number):
    with app.start("bisect", "patient", "--good", "main~16") as process:
        served = None
        while served is None:
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.2)
            family = psutil.Process(process.pid).children(recursive=True)
            served = next(filter(None, map(revision_served_by, family)), None)
        process.send_signal(number)
        process.communicate()
    assert process.returncode == (-number if number == signal.SIGKILL else 130)
    deadline = time.monotonic() + 120
    while served.exists() or any(map(is_alive, family)):
        assert time.monotonic() < deadline
        time.sleep(0.2)


def revision_served_by(process):
    try:
        folders = Path(process.cwd()).parents if "--localhost" in process.cmdline() else ()
    except psutil.Error:
        return None
    return next((each for each in folders if each.name.startswith("squiggle-revisions-")), None)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def test_a_bakeoff_runs_the_checkout_as_it_is_and_hands_the_app_back(history):
    with branch(history, "own", lambda: None):
        commits.edit(history.root / SCREEN, "Welcome back", "Not committed")
        history.json("up")
        try:
            flow = history.write_flow("- assert: { visible: Not committed }", name="dirty")
            result = history.json("bakeoff", flow, "--against", history.shas[1], "--runs", 2, exits=1)
            assert [each["passed"] for each in result["contenders"]] == [2, 0]
            assert "| HEAD+dirty | 2/2 |" in result["markdown"]
            history.passes("- assert: { visible: Not committed }")
        finally:
            history.cli("down")


@pytest.fixture(scope="module")
def phones(history):
    with on_phones(history.root) as app:
        yield app


@pytest.mark.parametrize("device", ["ios", "android"])
def test_on_the_native_host(history, phones, device):
    def metro():
        words = psutil.Process(phones.phones[device].app.pid).cmdline()
        return urlsplit(words[words.index("--bundle") + 1]).port

    phones.passes("- launch", "--device", device)
    own = metro()
    with branch(
        history, device, lambda: commits.edit(history.root / SCREEN, ".mutate()} />", ".no()} />")
    ) as sha:
        assert (
            phones.json("bisect", "patient", "--good", "HEAD~", "--device", device)["culprit"]["sha"] == sha
        )
        assert metro() == own is not None
    benchmark = phones.json("bench", phones.write_flow("- launch\n- tap: { id: email }"), "--device", device)[
        "benchmark"
    ]
    assert benchmark["device"].startswith(f"{device} ")
    assert benchmark["recorded"]["peakRssMb"] > 0
