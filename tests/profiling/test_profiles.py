import json
from itertools import pairwise
from statistics import median_high

import pytest

from squiggle.model.errors import SquiggleError


def cdp(frames, samples, step=1000):
    """`frames` are (name, url, line, column, parent), and count from 1."""
    nodes = [
        {
            "id": number,
            "callFrame": {"functionName": name, "url": url, "lineNumber": line, "columnNumber": column},
            "children": [child for child, frame in enumerate(frames, 1) if frame[4] == number],
        }
        for number, (name, url, line, column, _) in enumerate(frames, 1)
    ]
    times = {"startTime": 0, "endTime": step * (len(samples) + 1), "timeDeltas": [step] * len(samples)}
    return {"nodes": nodes, "samples": samples, **times}


def read(perf, tmp_path, profile, **given):
    (tmp_path / "p.json").write_text(json.dumps(profile))
    return perf("profile", read="p.json", **given)


def test_the_v8_sample(perf, samples):
    result = perf("profile", read=samples / "v8/chrome65-simple.cpuprofile")
    hottest = result.functions[0]
    assert (result.engine, result.samples, hottest.name, hottest.line) == ("V8", 29, "d", 14)
    assert hottest.self_ms == pytest.approx(34.9, abs=0.5)
    assert [each.line for each in hottest.lines] == [16, 14]


@pytest.mark.parametrize("name", ["sampling-small", "sampling-rn-android"])
def test_hermes_samples_agree_with_a_plain_count(perf, samples, name):
    path = samples / f"hermes/{name}.json"
    trace, spent = json.loads(path.read_text()), {}
    times = [int(sample["ts"]) / 1000 for sample in trace["samples"]]
    # No sample is taken while the app is idle, so one before a pause lasts as long as most.
    usual = median_high(later - time for time, later in pairwise(times))
    for sample, later in zip(trace["samples"], trace["samples"][1:], strict=False):
        function = trace["stackFrames"][str(sample["sf"])]["name"].split("(")[0] or "(anonymous)"
        ms = (int(later["ts"]) - int(sample["ts"])) / 1000
        spent[function] = spent.get(function, 0) + (ms if ms < 50 else usual)
    result = perf("profile", read=path, limit=999)
    assert (result.engine, result.samples) == ("Hermes", len(trace["samples"]))
    assert result.ms - result.idle_ms == pytest.approx(sum(spent.values()) + usual, abs=0.1)
    for function, ms in spent.items():
        assert sum(each.self_ms for each in result.functions if each.name == function) == pytest.approx(
            ms, abs=usual + 0.1
        )
    again = perf("profile", read=result.file, limit=999)
    assert [(each.name, each.self_ms) for each in again.functions] == [
        (each.name, each.self_ms) for each in result.functions
    ]


def test_recursion_counts_once_and_idle_time_is_no_function(perf, tmp_path):
    frames = [
        ("(root)", "", -1, -1, 0),
        ("walk", "a.js", 4, 0, 1),
        ("walk", "a.js", 4, 0, 2),
        ("(idle)", "", -1, -1, 1),
    ]
    result = read(perf, tmp_path, cdp(frames, [2, 3, 3, 4]))
    assert [(each.name, each.line, each.self_ms, each.total_ms) for each in result.functions] == [
        ("walk", 5, 3, 3)
    ]
    assert (result.ms, result.idle_ms) == (4, 1)


def test_hermes_counts_from_one_and_splits_a_function_over_nodes(perf, tmp_path):
    frames = [("[root]", "[root]", 0, 0, 0), ("sum", "b.js", 1, 1, 1), ("sum", "b.js", 2, 1, 1)]
    (tmp_path / "b.map").write_text('{"sources": ["src/sum.ts"], "mappings": "AASA;AAEA"}')
    (hot,) = read(perf, tmp_path, cdp(frames, [2, 3, 3]), map="b.map").app_functions
    assert (hot.file, hot.self_ms) == ("src/sum.ts", 3)
    assert [(each.line, each.ms) for each in hot.lines] == [(12, 2), (10, 1)]


def test_a_bytecode_trace_and_a_pause_in_it(perf, tmp_path):
    frames = {"1": {"name": "f", "funcVirtAddr": "4", "offset": "2"}}
    trace = {
        "stackFrames": frames,
        "samples": [{"ts": str(ms * 1000), "sf": 1} for ms in (0, 1, 2, 902, 903)],
    }
    (tmp_path / "b.map").write_text('{"sources": ["a.ts"], "mappings": "AAAA,MAEA,CAEA"}')
    result = read(perf, tmp_path, trace, map="b.map")
    assert (result.functions[0].lines[0].line, result.functions[0].self_ms, result.idle_ms) == (3, 5, 899)


@pytest.mark.parametrize(
    "damaged",
    [
        [],
        {},
        7,
        cdp([("(root)", "", -1, -1, 0)], [9]),
        cdp([("a", "", 0, 0, 2), ("b", "", 0, 0, 1)], [1]),
        {**cdp([("(root)", "", -1, -1, 0)], [1]), "timeDeltas": []},
        {"stackFrames": {}, "samples": [{"ts": "1", "sf": 1}]},
    ],
)
def test_a_damaged_profile_is_named(perf, tmp_path, damaged):
    with pytest.raises(SquiggleError, match=r"p\.json cannot be read as a CPU profile"):
        read(perf, tmp_path, damaged)


def test_saved_profiles_are_bounded_and_none_is_overwritten(perf, tmp_path):
    profile = cdp([("(root)", "", -1, -1, 0)], [1])
    for _ in range(22):
        last = read(perf, tmp_path, profile)
    assert len([*(tmp_path / last.file).parent.iterdir()]) == 20
    with pytest.raises(SquiggleError, match="exists"):
        read(perf, tmp_path, profile, out="p.json")
