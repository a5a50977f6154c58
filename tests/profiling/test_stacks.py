import json
import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from squiggle.folds.profiling.sourcemaps import SourceMap, read_source_map
from squiggle.folds.profiling.stacks import RawFrame, Sources, map_path, parse_stack
from squiggle.model.errors import SquiggleError
from support.apps import SHOP

BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
METRO = """
const { createContext } = require('metro-symbolicate/private/Symbolication');
const map = require('fs').readFileSync(process.argv[1], 'utf8');
const context = createContext(require('source-map').SourceMapConsumer, map);
const ask = ([file, offset]) => context.getOriginalPositionFor(1, offset, context.parseFileName(file));
console.log(JSON.stringify(JSON.parse(process.argv[2]).map(ask)));
"""


def vlq(number):
    rest, text = abs(number) << 1 | (number < 0), ""
    while rest >= 32:
        text, rest = text + BASE64[rest & 31 | 32], rest >> 5
    return text + BASE64[rest]


@given(
    st.lists(
        st.dictionaries(st.integers(0, 10**7), st.tuples(*[st.integers(0, 10**6)] * 2), max_size=4),
        max_size=5,
    )
)
def test_every_mapping_is_found_again(lines):
    rows, last = [], (0, 0)
    for line in lines:
        segments, previous = [], 0
        for column, place in line.items():
            segments.append("".join(map(vlq, (column - previous, 0, place[0] - last[0], place[1] - last[1]))))
            previous, last = column, place
        rows.append(",".join(segments))
    source_map = SourceMap({"sources": ["a.ts"], "mappings": ";".join(rows)})
    for number, line in enumerate(lines, 1):
        for column, place in line.items():
            assert source_map.find(number, column)[1:3] == (place[0] + 1, place[1])
        assert source_map.find(number, min(line, default=9) - 1) is None


def test_the_bytecode_map_resolves_as_metro_does(perf, samples, tmp_path):
    path = samples / "hermes/bytecode.hbc.map"
    asked = [("main.hbc", at) for at in range(0, 30_000, 97)] + [("seg-1.js", at) for at in range(0, 140, 7)]
    expected = json.loads(subprocess.check_output(["node", "-e", METRO, path, json.dumps(asked)], cwd=SHOP))
    (tmp_path / "stack.txt").write_text("".join(f"  at f (address at {file}:1:{at})\n" for file, at in asked))
    frames = perf("symbolicate", what="stack.txt", map=path).stacks[0].frames
    assert sum(frame.resolved for frame in frames) > 200
    assert [
        (each.file, each.line, each.column - 1, each.function) if each.resolved else None for each in frames
    ] == [
        (each["source"], each["line"], each["column"], each["name"]) if each["source"] else None
        for each in expected
    ]


def test_frames_of_both_engines():
    url = "http://localhost:8081/app/(tabs)/a.bundle//&dev=true"
    stack = f"""Error: at home (late)\r
    at async Object.pay [as run] ({url}:3:7)
    at {url}:4:1
    at apply (native)
    at anonymous (address at /My App/main.jsbundle:1:90)"""
    assert parse_stack(stack) == [
        RawFrame("Object.pay [as run]", url, 3, 6),
        RawFrame(None, url, 4, 0),
        RawFrame("apply", "native"),
        RawFrame("anonymous", "/My App/main.jsbundle", 1, 90),
    ]
    assert map_path(url) == "/app/(tabs)/a.map?dev=true"


def test_an_index_map_and_the_map_of_another_build():
    inner = {"sources": ["/app/a.ts"], "sourcesContent": ["function pay() {}"], "mappings": "AAEA"}
    sources = Sources(
        Path("/app"), fallback=SourceMap({"sections": [{"offset": {"line": 9, "column": 5}, "map": inner}]})
    )
    frame = sources.resolve(RawFrame("pay", "x?dev=true", 10, 5))
    assert (frame.file, frame.line) == ("a.ts", 3)
    assert not sources.resolve(RawFrame("pay", "x?dev=true", 10, 4)).resolved
    assert not sources.resolve(RawFrame("refund", "x?dev=true", 10, 5)).resolved


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "{}",
        *(f'{{"sources": ["a"], "mappings": "{bad}"}}' for bad in ("A!", "AAAg", "AEAA", "g" * 20 + "A")),
    ],
)
def test_a_damaged_map_is_named(text):
    with pytest.raises(SquiggleError, match=r"x\.map cannot be read as a source map"):
        read_source_map(text.encode(), "x.map")


def test_a_stack_with_no_map_says_what_to_give(perf, tmp_path):
    (tmp_path / "s.txt").write_text("Error: no\r\n  at f (address at main.jsbundle:1:9)", encoding="utf-16")
    (stack,) = perf("symbolicate", what="s.txt").stacks
    assert (stack.title, stack.frames[0].resolved) == ("Error: no", False)
    assert "--map" in stack.notes[0]


def test_a_stack_that_is_older_than_the_code_is_not_given_todays_lines(perf, tmp_path):
    (tmp_path / "cart.ts").write_text("")
    stack = tmp_path / "old.log"
    stack.write_text("Error: no\n  at f (http://localhost:1/index.bundle?dev=true:5:9)")
    os.utime(stack, (1, 1))
    (found,) = perf("symbolicate", what="old.log").stacks
    assert not found.frames[0].resolved
    assert "has changed since" in found.notes[0]
