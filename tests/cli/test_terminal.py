import base64
import io
import json
import os
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from squiggle.cli.abilities import Abilities, abilities_of
from squiggle.cli.images import inline_image
from squiggle.cli.payload import to_json
from squiggle.cli.progress import ProgressLine
from squiggle.cli.terminal import Terminal
from squiggle.cli.text import Span, duration
from squiggle.model.durations import parse_duration
from squiggle.model.errors import SquiggleError

BIDI = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
hostile = st.text(st.one_of(st.characters(codec="utf-8"), st.sampled_from(f"\x1b\x9b\x7f\r\n\a[{BIDI}")))
seeded = settings(derandomize=True, deadline=None)


def drawn(draw, **abilities):
    stream = io.StringIO()
    draw(Terminal(stream, Abilities(**abilities)))
    return stream.getvalue()


def obeyed(text):
    return [each for each in text if unicodedata.category(each) in ("Cc", "Zl", "Zp") or each in BIDI]


@seeded
@given(hostile)
def test_text_cannot_act_on_the_terminal(text):
    assert obeyed(drawn(lambda terminal: terminal.line(text, Span(text, "bad")))) == ["\n"]
    assert obeyed(drawn(lambda terminal: terminal.table([[text]], headers=[text]))) == ["\n", "\n"]
    assert set(obeyed(drawn(lambda terminal: terminal.block(text)))) == {"\n"}


@seeded
@given(hostile)
def test_json_cannot_either_and_loses_nothing(text):
    assert not obeyed(to_json([text]))
    assert json.loads(to_json([text])) == [text]


def test_text_is_never_markup():
    text = "[bold]{x}[/] :smile: 👩‍👩‍👧 שלום"
    assert drawn(lambda terminal: terminal.line(text, "\x1b[2J"), color=True) == f"{text}\\x1b[2J\n"


@pytest.mark.parametrize(
    ("env", "flags", "expected"),
    [
        ({}, {}, (True, True, True, "iterm")),
        ({"CI": "false", "NO_COLOR": ""}, {}, (True, True, True, "iterm")),
        ({"NO_COLOR": "1"}, {}, (False, True, True, "iterm")),
        ({}, {"no_color": True}, (False, True, True, "iterm")),
        ({}, {"no_unicode": True}, (True, False, True, "iterm")),
        ({"CI": "true"}, {}, (False, False, False, None)),
        ({"TERM": "dumb"}, {}, (False, False, False, None)),
        ({"SQUIGGLE_NO_IMAGES": "1"}, {}, (True, True, True, None)),
        ({"TMUX": "x"}, {}, (True, True, True, None)),
        ({"TERM_PROGRAM": "ghostty"}, {}, (True, True, True, "kitty")),
        ({"TERM_PROGRAM": "Apple_Terminal"}, {}, (True, True, True, None)),
    ],
)
def test_what_a_terminal_gets(env, flags, expected):
    leader, follower = os.openpty()
    with os.fdopen(leader), os.fdopen(follower, "w", encoding="utf-8") as stream:
        assert abilities_of(stream, {"TERM_PROGRAM": "iTerm.app"} | env, **flags)[:4] == expected


@pytest.mark.parametrize(("encoding", "unicode"), [("UTF-8", True), ("latin-1", False)])
def test_what_a_file_gets(tmp_path, encoding, unicode):
    with (tmp_path / "log").open("w", encoding=encoding) as stream:
        assert abilities_of(stream, {"TERM_PROGRAM": "iTerm.app"}) == Abilities(unicode=unicode)


def test_columns_line_up_by_width_on_screen():
    table = drawn(lambda terminal: terminal.table([["日本", "1"], ["a", "200"]], right={1}, indent=0))
    assert table == "日本    1\na     200\n"


def test_bars_and_sparklines():
    fancy, plain = (Terminal(io.StringIO(), Abilities(unicode=unicode)) for unicode in (True, False))
    assert [fancy.bar(value, 8, 4).text for value in (0, 0.001, 5, 8)] == ["", "▏", "██▌", "████"]
    assert plain.bar(4, 8, 4).text == "##"
    assert fancy.sparkline([1, None, 8, 4]).text == "▁ █▄"
    assert plain.sparkline([2, 2]).text == "__"


def test_kitty_gets_the_picture_in_chunks():
    png = bytes(range(256)) * 30
    chunks = re.findall(r"\x1b_G(.*?)m=(\d);(.*?)\x1b\\", inline_image(png, "kitty", 24))
    assert [more for _, more, _ in chunks] == ["1", "1", "0"]
    assert [bool(keys) for keys, _, _ in chunks] == [True, False, False]
    assert max(len(data) for *_, data in chunks) == 4096
    assert base64.b64decode("".join(data for *_, data in chunks)) == png


def test_a_log_gets_few_progress_lines():
    stream, now = io.StringIO(), [0.0]
    progress = ProgressLine(stream, Abilities(), clock=lambda: now[0])
    for tenth in range(200):
        now[0] = tenth / 10
        progress.show("Bundling" if tenth > 20 else "Starting")
        progress.tick()
    progress.clear()
    assert stream.getvalue() == "... Starting (1 s)\n... Bundling (3 s)\n... Bundling (18 s)\n"


def test_a_spinner_is_wiped_before_the_next_line():
    stream, now, abilities = io.StringIO(), [0.0], Abilities(redraw=True)
    progress = ProgressLine(stream, abilities, clock=lambda: now[0])
    progress.show("Bundling\x1b")
    now[0] = 2
    progress.tick()
    Terminal(stream, abilities, progress=progress).line("done")
    assert stream.getvalue().endswith(" Bundling\\x1b 2 s\r\x1b[Kdone\n")


def test_durations_are_shown_in_a_fitting_unit():
    shown = [duration(each) for each in (None, 7.2, 999.6, 59_990, 125_000)]
    assert shown == ["-", "7 ms", "1.0 s", "1 m 00 s", "2 m 05 s"]


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90s", 90), ("5m", 300), ("250ms", 0.25), (" 1M 30 s", 90), (".5h", 1800), ("1d", 86400)],
)
def test_durations_are_read(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("text", ["", "90", "-5s", "1e3s", "5 minutes", "nan", "9" * 400 + "s"])
def test_what_is_no_duration_is_refused(text):
    with pytest.raises(SquiggleError, match="not a length of time"):
        parse_duration(text)
