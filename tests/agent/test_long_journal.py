"""The journal is read from its end, and no further than is needed."""

import tempfile
from pathlib import Path

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from squiggle.agent.journal.file import Journal
from squiggle.project.app import load_project
from support.agents import bare_app, entry

LINES = st.one_of(
    st.sampled_from([b"", b" \r", b"{", b"\xff"]),
    st.sampled_from([0, 8000, 16_100, 70_000]).map(
        lambda size: msgspec.json.encode(entry(reason="é" * size))
    ),
)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(LINES, max_size=8))
def test_both_directions_read_the_same(lines):
    with tempfile.TemporaryDirectory() as folder:
        journal = Journal(load_project(bare_app(Path(folder)).root))
        assert (list(journal.newest_first()), journal.end()) == ([], 0)
        journal.append(entry())
        journal.path.write_bytes(b"\n".join(lines))
        reading, backwards = journal.read(), list(journal.newest_first())
        assert list(filter(None, reversed(backwards))) == reading.entries
        assert (backwards.count(None), journal.end()) == (reading.damaged, reading.offset)


def test_a_page_stops_where_it_is_full(tmp_path):
    app = bare_app(tmp_path)
    journal = Journal(load_project(app.root))
    journal.append(entry())
    journal.path.write_text("damaged\n")
    for outcome in ("error", "pass", "error", "pass"):
        journal.append(entry(outcome=outcome))

    def page(*words):
        found = app.json("agent", "journal", *words)
        return [each["id"] for each in found["entries"]], found["hasOlder"], found["damaged"]

    assert page("--limit", 2) == ([3, 4], True, 0)
    assert page("--limit", 2, "--outcome", "error") == ([1, 3], False, 1)
