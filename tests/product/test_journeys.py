"""Funnels and retention equal what brute force finds in generated histories."""

import random
import time
from datetime import UTC, datetime, timedelta
from itertools import combinations
from zoneinfo import ZoneInfo

import pytest

from squiggle.model.errors import SquiggleError
from squiggle.project.jsonc import read_jsonc
from support.histories import History, Script

MINUTE = 60_000
ZONES = [
    "UTC",
    "America/New_York",
    "Asia/Kathmandu",
    "Pacific/Kiritimati",
    "America/St_Johns",
    "Australia/Lord_Howe",
]


@pytest.fixture(scope="module", params=range(3))
def generated(request, tmp_path_factory):
    """Five weeks with changes of daylight saving, and each moment as (session, user, time, what)."""
    chance, history, moments = random.Random(request.param), History(tmp_path_factory.mktemp("app")), []
    for session in range(90):
        day = datetime(2024, 3, 4, tzinfo=ZoneInfo(chance.choice(ZONES))) + timedelta(chance.randrange(36))
        start = day.timestamp() * 1000 - chance.randrange(40) * MINUTE + session
        automated, user = chance.random() < 0.2, chance.choice([None, *"pqrstuvwxyz"])
        script, screen, own = Script("flow" if automated else None, at=start), None, []
        if user:
            own.append((session, user, script.user(user).now, "signed in"))
        for _ in range(chance.randrange(7)):
            kind, name = chance.choice(["screen", "event"]), chance.choice("abc")
            after = chance.choice([0, 1, 5, 20]) * MINUTE
            if kind == "event" or name != screen:
                (script.track if kind == "event" else script.visit)(name, after)
                screen = name if kind == "screen" else screen
                own.append((session, user, script.now, f"{kind}:{name}"))
            if user and chance.random() < 0.1:
                user = chance.choice("pqrs")
                own.append((session, user, script.user(user).now, "signed in"))
        history.keep(script)
        moments += [] if automated else own
    return history, sorted(moments, key=lambda moment: moment[2])


def gets_through(moments, steps, within):
    candidates = [moment for moment in moments if any(moment[3].endswith(step) for step in steps)]
    return any(
        chosen[-1][2] - chosen[0][2] <= within
        and all(moment[3].endswith(step) for moment, step in zip(chosen, steps, strict=True))
        for chosen in combinations(candidates, len(steps))
    )


@pytest.mark.parametrize("steps", [["screen:a", "event:b", "c"], ["a", "a", "b"]])
@pytest.mark.parametrize(("by", "minutes"), [("session", None), ("session", 6), ("user", 25), ("user", 2880)])
def test_funnels(generated, steps, by, minutes):
    history, moments = generated
    column = ["session", "user"].index(by)
    actors = {moment[column] for moment in moments} - {None}
    lives = [[moment for moment in moments if moment[column] == actor] for actor in actors]
    expected = [
        sum(gets_through(life, steps[:length], (minutes or 1e9) * MINUTE) for life in lives)
        for length in (1, 2, 3)
    ]
    history.call(
        "product funnel define", name="f", steps=steps, by=by, within=minutes and f"{minutes}m", force=True
    )
    assert [step.count for step in history.call("product funnel run", name="f").steps] == expected
    assert expected[0] > 0


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize(("by", "days"), [("day", 1), ("week", 7)])
def test_retention(generated, zone, by, days):
    history, moments = generated
    seen = {}
    for _, user, at, _ in moments:
        day = datetime.fromtimestamp(at / 1000, ZoneInfo(zone)).date()
        seen.setdefault(user, set()).add(day - timedelta(day.weekday() if by == "week" else 0))
    del seen[None]
    expected = {
        str(start): [
            sum(
                min(active) == start and start + timedelta(later * days) in active for active in seen.values()
            )
            for later in range(31)
        ]
        for start in map(min, seen.values())
    }
    found = history.call("product retention", by=by, periods=30, timezone=zone, limit=99)
    assert {cohort.start: cohort.active for cohort in found.cohorts} == expected


def test_the_future_is_unknown_and_an_old_user_is_not_new(history):
    noon = datetime.now(UTC).replace(hour=0, minute=0, second=0).timestamp() * 1000
    for user, days_ago in (("old", 30), ("old", 1), ("new", 1), ("new", 0)):
        history.keep(Script(at=min(noon - days_ago * 1440 * MINUTE, time.time() * 1000)).user(user))
    found = history.call("product retention", since="7d", periods=3, timezone="UTC")
    assert ([each.active[:2] for each in found.cohorts], found.overall[3]) == ([[1, 1]], None)
    with pytest.raises(SquiggleError, match="not a time zone"):
        history.call("product retention", timezone="../Paris")


@pytest.mark.parametrize(
    "config",
    [
        '{\n  // Mine\n  "device": "web" // too\n}\n',
        '\ufeff{\r\n\t"device": "web", // Mine\r\n}\r\n',
        '{"device": "web" /* Mine */}',
        '{\n  "funnels": {\n    // Mine\n    "old": { "steps": ["a", "b"] } // too\n  }\n}',
        "// Mine\n",
    ],
)
@pytest.mark.parametrize("order", [("one", "two"), ("two", "one")])
def test_defining_and_deleting_keeps_the_rest_of_the_config(history, config, order):
    path = history.dir / "config.jsonc"
    path.write_bytes(config.encode())
    before = {"funnels": {}} | read_jsonc(path)
    for name in ("one", "two"):
        history.call("product funnel define", name=name, steps=['a "b" \\', "é"])
    assert history.call("product funnel run", name="two").funnel.steps == ['a "b" \\', "é"]
    for name in order:
        history.call("product funnel delete", name=name)
    after = path.read_bytes().decode()
    assert read_jsonc(path) == before
    assert all(after.count(kept) == config.count(kept) for kept in ("Mine", "too", "\ufeff"))
    assert after.count("\r") == (after.count("\n") if "\r" in config else 0)


@pytest.mark.parametrize(
    "given", [{"steps": ["a"]}, {"steps": ["a", ""]}, {"within": "5"}, {"name": "taken"}]
)
def test_a_bad_funnel_is_not_written(history, given):
    history.call("product funnel define", name="taken", steps=["x", "y"])
    with pytest.raises(SquiggleError):
        history.call("product funnel define", **{"name": "f", "steps": ["a", "b"], **given})
    assert [each.steps for each in history.call("product funnel list").funnels] == [["x", "y"]]
