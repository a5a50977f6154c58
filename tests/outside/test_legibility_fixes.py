"""`legibility --fix` and `gate app` on apps that others wrote."""

import re
import subprocess

import pytest

from support.outside_apps import CACHE, EXPO_TEMPLATE, IGNITE, untouched
from support.running import App

pytestmark = [pytest.mark.outside, pytest.mark.timeout(1800)]


def type_errors(root):
    """Without their places, which a fix moves."""
    command = [root / "node_modules/.bin/tsc", "--noEmit", "--pretty", "false", "--listFiles"]
    output = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False).stdout
    assert ".tsx\n" in output, output
    return sorted(re.findall(r"^(.*?)\(\d+,\d+\): error (TS\d+)", output, re.MULTILINE))


@pytest.mark.parametrize("outside", [EXPO_TEMPLATE, IGNITE], ids=lambda each: each.name)
def test_a_fixed_app_type_checks_bundles_and_scores_higher(outside, tmp_path):
    root = untouched(outside)
    (root / ".squiggle").mkdir()
    (temporary := CACHE / f"{root.name}-tmp").mkdir(exist_ok=True)
    app = App(root, {"TMPDIR": str(temporary), "EXPO_OFFLINE": "1", "EXPO_NO_TELEMETRY": "1", "CI": "1"})
    errors = type_errors(root)

    fixes = app.json("legibility", "--fix")["fixes"]
    assert fixes["scoreAfter"] > fixes["scoreBefore"]
    assert app.json("legibility", "--fix")["fixes"]["findings"] == []
    assert type_errors(root) == errors

    export = [
        root / "node_modules/.bin/expo",
        "export",
        "--platform",
        "ios",
        "--output-dir",
        tmp_path / "dist",
    ]
    subprocess.run(export, cwd=root, env=app.env, check=True)
    (bundle,) = tmp_path.glob("dist/_expo/static/js/ios/*.hbc")
    ids = (each["fix"].split('"')[1] for each in fixes["findings"] if '"' in each["fix"])
    assert any(name.encode() in bundle.read_bytes() for name in ids)
    assert (
        app.json("gate", "app", "--bundle", tmp_path / "dist")["numbers"][0]["now"] == bundle.stat().st_size
    )
