import pytest

from squiggle.model.card import METRICS, Card, FlowCard, Measure, ScreenCard
from squiggle.model.legibility import Scores, ScreenScore
from squiggle.regress.gates.card import screen_cards
from squiggle.regress.gates.gate import BUNDLE_FOLDER, compare_bundles, compare_cards
from squiggle.regress.gates.visit_costs import Cost
from squiggle.store.cards import Cards
from support.commits import git
from support.running import App


def card(*, metric="renders", value=100, limit=None, score=80, ms=500, screen="/cart", **more):
    measures = [Measure(metric=metric, value=value, limit=limit)]
    scores = [ScreenScore(screen=screen, file="a.tsx", score=score, controls=1, findings=0)]
    return Card(
        **{"id": "a", "recorded_at": "2027-01-01T00:00:00", "green": True, "commit": None, "device": "web"}
        | more,
        flows=[FlowCard(flow="buy", file="buy.yaml", status="pass" if ms else "fail", duration_ms=ms)],
        screens=[ScreenCard(screen=screen, visits=1, measures=measures)],
        legibility=Scores(score=score, screens=scores),
    )


def failing(base, now):
    return [each.quantity for each in compare_cards(base, now) if each.fails]


AROUND_THE_LIMIT = pytest.mark.parametrize(("past", "fails"), [(-1, False), (0, False), (1, True)])


@AROUND_THE_LIMIT
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    ("base", "limit", "most"), [(100, 300, 130), (100, None, 110), (0, 50, 5), (0, None, 0), (9, 0, 9)]
)
def test_a_screens_number_may_grow_by_a_tenth(metric, base, limit, most, past, fails):
    then, now = card(metric=metric, value=base), card(metric=metric, value=most + past, limit=limit)
    assert failing(then, now) == [metric] * fails


@AROUND_THE_LIMIT
def test_legibility_may_not_fall(past, fails):
    assert failing(card(score=80), card(score=80 - past)) == ["legibility"] * fails


@AROUND_THE_LIMIT
@pytest.mark.parametrize(("base", "most"), [(400, 650), (1000, 1250), (4000, 5000), (262.2, 512.2)])
def test_a_flow_may_slow_by_250_ms_or_a_quarter(base, most, past, fails):
    assert failing(card(ms=base), card(ms=round(most + past / 10, 1))) == ["flowMs"] * fails


@AROUND_THE_LIMIT
@pytest.mark.parametrize(("base", "most"), [(2000, 3024), (20_480, 21_504), (1_000_000, 1_050_000)])
def test_a_bundle_may_grow_by_1_kib_or_a_twentieth(base, most, past, fails):
    assert compare_bundles(base, most + past).fails == fails


def test_a_number_that_is_due_and_missing_fails():
    assert failing(card(), card(ms=None)) == ["flowMs"]
    assert failing(card(), card(value=None, limit=200)) == ["renders"]
    assert failing(card(), card(screen="/renamed")) == []


@pytest.mark.parametrize(("waited", "fails"), [(10, False), (900, True)])
def test_a_screen_that_no_longer_settles_fails_once_it_has_taken_too_long(waited, fails):
    now = card()
    now.screens = screen_cards([[Cost("/cart", {"settleMs": waited}, {"settleMs"})]], {})
    assert failing(card(metric="settleMs"), now) == ["settleMs"] * fails


@pytest.mark.parametrize(("machine_ms", "told"), [(50, False), (100, True)])
def test_a_slower_machine_is_named_and_excuses_nothing(tmp_path, machine_ms, told):
    (tmp_path / ".squiggle").mkdir()
    (tmp_path / "package.json").write_text("{}")
    for each in (card(machine_ms=[50]), card(ms=1000, machine_ms=[machine_ms])):
        Cards(tmp_path / ".squiggle").append(each)
    assert ("2.0 times as slow" in App(tmp_path).json("gate", "app", exits=1)["markdown"]) == told


def bundle(folder, size, name="entry.hbc"):
    (folder / BUNDLE_FOLDER).mkdir(parents=True, exist_ok=True)
    (folder / BUNDLE_FOLDER / name).write_bytes(b"x" * size)


def test_bundles_need_no_project(tmp_path):
    app, both = App(tmp_path), ("gate", "app", "--bundle", "head", "--base-bundle", "base")
    bundle(tmp_path / "head", 3024)
    bundle(tmp_path / "head", 9000, "entry.hbc.map")
    bundle(tmp_path / "base", 9000, "entry.js.map")
    assert "--base-bundle, holds no iOS bundle" in app.json(*both, exits=2)["error"]["message"]
    assert app.json("gate", "app", "--bundle", "head")["status"] == "warn"
    bundle(tmp_path / "base", 2000, "main.js")
    assert app.json(*both)["status"] == "pass"
    bundle(tmp_path / "head", 1, "more.js")
    done = app.cli(*both, "--markdown", "out.md", env={"GITHUB_STEP_SUMMARY": str(tmp_path / "job.md")})
    assert (done.returncode, "+1,025 B" in done.stdout) == (1, True)
    for name in ("out.md", "job.md"):
        row = "| ❌ worse | iOS bundle | size | 2,000 B | 3,025 B | +1,025 B | 1,024 B |"
        assert row in (tmp_path / name).read_text()


def test_which_card_is_compared_with(tmp_path):
    def commit():
        git(tmp_path, "commit", "--allow-empty", "-m", "next")
        return git(tmp_path, "rev-parse", "HEAD")

    def base_after(*added, flags=(), exits=0):
        for each in added:
            cards.append(each)
        result = app.json("gate", "app", *flags, exits=exits)
        return result["baseCard"], " ".join(result["notes"])

    app, cards = App(tmp_path), Cards(tmp_path / ".squiggle")
    (tmp_path / ".squiggle").mkdir()
    (tmp_path / "package.json").write_text("{}")
    git(tmp_path, "init")
    older, fork, head = commit(), commit(), commit()
    git(tmp_path, "update-ref", "refs/remotes/origin/main", fork)

    assert base_after() == (None, "No card has been recorded. Run `squiggle card`.")
    assert base_after(card(id="older", commit=older))[0] is None
    base, note = base_after(card(id="red", commit=fork, green=False), card(commit=head))
    assert (base, "previous green card instead" in note) == ("older", True)

    unfit = ({"green": False}, {"dirty": True}, {"device": "ios"}, {"flags": ["--build production"]})
    with cards.path.open("a") as file:
        file.write('{"id": "cut sho')
    assert app.json("gate", "app", exits=2)["error"]["code"] == "E_USAGE"
    at_fork = [
        card(id="first", commit=fork),
        card(id="fork", commit=fork),
        *(card(commit=fork, **each) for each in unfit),
    ]
    assert (
        base_after(*at_fork, card(commit=head, value=111), card(commit=head, value=111), exits=1)[0] == "fork"
    )
    assert base_after(flags=("--base", older), exits=1)[0] == "older"
    assert "names no commit" in app.json("gate", "app", "--base", "nowhere", exits=2)["error"]["message"]
    assert app.json("card", "--history")["total"] == 11
    cards.append(card(commit=older))
    assert app.json("gate", "app")["status"] == "warn"
    assert "gate" not in git(tmp_path, "status", "--porcelain", "--untracked-files=all")
