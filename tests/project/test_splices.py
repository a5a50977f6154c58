"""Edits to files as people write them: only the intended bytes change."""

import json
import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from squiggle.project.files import BOM, write_atomically
from squiggle.project.identity import with_url
from squiggle.project.setup.babel import with_plugin
from squiggle.project.setup.entry import with_import
from squiggle.project.syntax import set_json

SAVED_AS = [
    pytest.param(str.encode, id="clean"),
    pytest.param(lambda text: BOM + text.replace("\n", "\r\n").encode(), id="bom-crlf"),
]


def before_and_after(marked):
    """«Added» and ‹removed› text is marked."""
    without = {"«": r"«[^»]*»|[‹›]", "‹": r"‹[^›]*›|[«»]"}
    return re.sub(without["«"], "", marked), re.sub(without["‹"], "", marked)


@pytest.mark.parametrize("save", SAVED_AS)
@pytest.mark.parametrize(
    "marked",
    [
        "module.exports = function (api) {\n  api.cache(true)\n  return {\n"
        '    presets: ["é"], // why\n«    plugins: ["squiggle-rn/babel"],\n»  }\n}\n',
        "module.exports = {\n\tpresets: ['a']«,» // why\n«\tplugins: ['squiggle-rn/babel']\n»};\n",
        "module.exports = {\n  plugins: [\n«    'squiggle-rn/babel',\n»    // last\n    'w',\n  ],\n};",
        "// 'squiggle-rn/babel'\nmodule.exports = () => ({ 'plugins': [«'squiggle-rn/babel', »['x', {}]] });",
        "const plugins = [«'squiggle-rn/babel'»];\nplugins.push('x');\n"
        "module.exports = () => { return { plugins }; };",
        "const config = { env: { test: { plugins: [] } }«, plugins: ['squiggle-rn/babel']» };\n"
        "export default config;",
        "export default function (api) {\n  const f = () => { return 1; };\n"
        "  if (api.env('test')) return {«plugins: ['squiggle-rn/babel']»};\n"
        "  return { plugins: [«'squiggle-rn/babel', »f() && 'x'].filter(Boolean) };\n}",
    ],
)
def test_babel_config(marked, save):
    before, after = map(save, before_and_after(marked))
    assert with_plugin(before, "babel.config.js") == after
    assert with_plugin(after, "babel.config.js") == after


@pytest.mark.parametrize("save", SAVED_AS)
def test_babelrc(save):
    before, after = before_and_after(
        '// c\n{\n  "presets": ["a"]«,\n  "plugins": ["squiggle-rn/babel"]»\n}\n'
    )
    assert with_plugin(save(before), ".babelrc") == save(after)


@pytest.mark.parametrize(
    "source",
    [
        "module.exports = require('../babel.config');",
        "module.exports = withThings({ presets: [] });",
        "module.exports = { ...base };",
        "module.exports = { plugins: makePlugins() };",
        "module.exports = { presets: [",
        "const c = {}; c.plugins = ['x']; module.exports = c;",
        "let p = []; if (x) p = ['y']; module.exports = { plugins: p };",
        "const a = b, b = a; module.exports = a;",
        "module.exports = () => { if (x) return other; return {}; };",
        "",
    ],
)
def test_a_babel_config_that_is_not_understood_is_left_alone(source):
    assert with_plugin(source.encode(), "babel.config.js") is None


@pytest.mark.parametrize("save", SAVED_AS)
@pytest.mark.parametrize(
    "marked",
    [
        "/**\n * @format\n */\n\n«import 'squiggle-rn/register';\n»import {App} from 'a';\n",
        '«import "squiggle-rn/register"\n»import "a" // é\nimport b from "b"\n',
        "// @flow\n«import 'squiggle-rn/register';\n»// @ts-ignore\nimport a from 'a';\n",
        "'use strict';\n«require('squiggle-rn/register');\n»const a = require('a');\n",
        "«import 'squiggle-rn/register';\n»import 'a';\n‹import 'squiggle-rn/register';\n›import 'b';\n",
        "«import 'squiggle-rn/register';\n»import a from 'a';\nf((a: any), <A>b & c</A>);\n",
    ],
)
def test_entry_file(marked, save):
    before, after = map(save, before_and_after(marked))
    assert with_import(before, "index.js") == after
    assert with_import(after, "index.js") == after


@pytest.mark.parametrize("save", SAVED_AS)
def test_env_file(save):
    name = "EXPO_PUBLIC_SQUIGGLE_WS_URL"
    assert with_url(save(f"export {name}='old'\nA=é\n"), "new") == save(f"export {name}=new\nA=é\n")
    assert with_url(save(f"# {name}=x\nA=1"), "new") == save(f"# {name}=x\nA=1\n{name}=new\n")


KEYS = st.text("abé", min_size=1, max_size=2)


@settings(derandomize=True, deadline=None)
@given(
    st.dictionaries(KEYS, st.dictionaries(KEYS, st.text(max_size=4), max_size=3), max_size=3),
    st.tuples(KEYS, KEYS),
    st.sampled_from([None, 2, 4, "\t"]),
    st.sampled_from([each.values[0] for each in SAVED_AS]),
)
def test_setting_json_keeps_every_other_value(document, keys, indent, save):
    before = save(json.dumps(document, indent=indent, ensure_ascii=False) + "\n")
    after = set_json(before, keys, 'a "é"')
    document.setdefault(keys[0], {})[keys[1]] = 'a "é"'
    assert json.loads(after) == document
    assert after.startswith(BOM) == before.startswith(BOM)
    assert (b"\r" not in before) or after.count(b"\r\n") == after.count(b"\n")


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"report")
        assert (pipe.is_fifo(), reader.read()) == (True, b"report")


def test_a_replaced_file_keeps_its_mode_and_its_link(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o750)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o750)
    assert sorted(tmp_path.iterdir()) == [link, real]
