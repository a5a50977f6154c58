"""What `perf gc` and the default cap remove, and what they never do."""

import json
import time

import pytest

from squiggle.model.errors import SquiggleError
from squiggle.store.perf import retention
from squiggle.store.perf.upkeep import follow_up
from support.histories import NOON, Script

EVERYTHING = """
    select s.name, s.flow, s.status, s.user, r.url, t.name, c.component, c.wasted from sessions s
    join requests r on r.session = id join tracks t on t.session = id
    join renders c on c.session = id order by 1
"""


def run(history, second, flow="pay", status="fail", name=None):
    script = Script(flow, at=NOON + second * 1000).user("ada").fetch("/api").track("paid")
    history.keep(script.render("Row", 6, {"parent": 6}), name, status)
    (history.dir / "runs" / script.run_id).mkdir(parents=True)
    for file in (f"{script.run_id}.jsonl", f"{script.run_id}/shot.png"):
        (history.dir / "runs" / file).write_bytes(bytes(10_000))
    return script.run_id


def on_disk(history):
    return {path.name.partition(".")[0] for path in (*history.library.paths(), *history.dir.glob("runs/*"))}


@pytest.mark.parametrize("by_default", [False, True])
def test_what_is_protected_stays(history, by_default):
    doomed = {run(history, 0), run(history, 1, status="pass"), run(history, 2, flow=None)}
    run(history, 3, name="named")
    history.call("perf snapshot", name="base", run=run(history, 4))
    (history.dir / "gate").mkdir()
    (history.dir / "gate" / "app.jsonl").write_text(
        f"<<<<<<< ours\n{json.dumps({'runs': [run(history, 5)]})}"
    )
    run(history, 6, flow="rare", status="pass")
    for second in range(10, 50):
        run(history, second, status="pass")
    run(history, 60)
    (history.dir / "runs" / "junit.xml").touch()
    with history.start_recording(Script("pay", at=NOON + 7000)):
        before = on_disk(history)
        if by_default:
            history.library.max_mb = 0
            follow_up(history.library, history.library.paths()[0]).result()
        else:
            assert set(history.call("perf gc", max_mb=0, dry_run=True).removed) == doomed
            assert on_disk(history) == before
            spared = history.call("perf gc", max_mb=0).spared
            assert spared == {"recent pass": 41, "live": 1, "gate": 1, "baseline": 1, "named": 1}
    assert before - on_disk(history) == doomed


def test_size_counts_the_runs_files_and_takes_the_oldest(history):
    ids = [run(history, second) for second in range(5)]
    (history.dir / "config.jsonc").write_text('{"recordingsMaxMb": 0.07}')
    assert history.json("perf", "gc")["removed"] == ids[:2]
    assert on_disk(history) == set(ids[2:])


def test_age(history):
    now = (time.time() * 1000 - NOON) / 1000
    old, _ = run(history, now - 3 * 86_400), run(history, now - 86_400)
    assert history.call("perf gc", older_than="2d").removed == [old]
    assert history.call("perf gc", older_than="999999d").removed == []


def test_a_removed_run_lives_on_through_a_rebuild(history):
    first, *_ = (run(history, second) for second in range(3))
    before = history.sql(EVERYTHING)
    assert len(history.call("perf gc", older_than="1d").removed) == len(before) == 3
    assert history.sql(EVERYTHING) == before
    (history.dir / "perf.db").unlink()
    assert history.sql(EVERYTHING) == before
    assert history.call("perf report", run=first).findings[0].name == "Row"
    assert history.call("perf export", run=first).session.state == "summary"
    assert history.call("reproject", check=True).status == "ok"


def test_a_recording_stays_if_its_summary_cannot_be_kept(history):
    run(history, 0)
    (history.library.dir / "summaries").write_text("in the way")
    with pytest.raises(SquiggleError):
        history.call("perf gc", older_than="1d")
    assert len(history.library.paths()) == 1


def test_summaries_are_bounded_and_runs_do_not_push_out_people(history, monkeypatch):
    monkeypatch.setattr(retention, "SUMMARIES_MB", 0.01)
    ids = [run(history, second, flow="pay" if second else None) for second in range(6)]
    history.call("perf gc", older_than="1d")
    assert history.sql("select name from sessions order by 1") == [(ids[0],), (ids[4],), (ids[5],)]
