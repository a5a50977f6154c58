"""`doctor`, on a copy of the example that each test breaks in its own way."""

import json
import os
import tempfile
import zipfile
from pathlib import Path

import pytest

from squiggle.model.wire import PROTOCOL
from support.apps import ROOT, copy_shop


@pytest.fixture
def app():
    (ROOT / ".cache").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / ".cache") as folder:
        yield copy_shop(Path(folder, "acme-secret-app"))


@pytest.fixture
def doctor(app, run_json):
    """Returns the checks that did not pass, by name, and the whole result."""

    def run(*arguments, exits=0, env=None):
        # The machine's own temporary folder has Metro's warm cache.
        env = {"TMPDIR": tempfile.gettempdir(), **(env or {})}
        result = run_json(app, "doctor", *arguments, exits=exits, env=env)
        amiss = {each["name"]: each for each in result["checks"] if each["status"] in ("warn", "fail")}
        return amiss, result

    return run


def statuses(amiss):
    return {name: check["status"] for name, check in amiss.items()}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_fix_repairs_the_wiring_and_the_app_then_passes_every_check(app, doctor):
    edit(app / "index.ts", "import 'squiggle-rn/register';", "")
    edit(app / "babel.config.js", "'squiggle-rn/babel'", "")
    amiss, result = doctor(exits=1)
    assert statuses(amiss) == {"entry": "fail", "babel": "warn", "schemas": "warn"}
    assert result["checks"][-1]["status"] == "skipped"

    amiss, result = doctor("--fix")
    assert amiss == {}
    assert {"index.ts", "babel.config.js"} <= {change["path"] for change in result["fixed"]}
    passed = {check["name"] for check in result["checks"] if check["status"] == "pass"}
    assert {"handshake", "graph", "parity", "source lines", "route", "real input", "capabilities"} <= passed


def test_skew_warns_and_another_protocol_fails(app, doctor):
    wire = app / "node_modules" / "squiggle-rn" / "src" / "wire.ts"
    edit(wire, "export const PROTOCOL", "// Older.\nexport const PROTOCOL")
    assert doctor("--static")[0]["sdk"]["status"] == "warn"
    edit(wire, f"PROTOCOL = {PROTOCOL}", f"PROTOCOL = {PROTOCOL + 1}")
    assert doctor("--static", exits=1)[0]["sdk"]["code"] == "E_PROTOCOL"


def test_reports_a_machine_with_no_node_and_no_browser(doctor):
    amiss, _ = doctor(exits=1, env={"PATH": os.devnull, "SQUIGGLE_BROWSER": "/no/browser"})
    assert (amiss["node"]["status"], amiss["browser"]["status"]) == ("fail", "fail")


def test_reports_an_app_that_cannot_start_and_bundles_none_of_its_text(app, doctor):
    (app / "index.ts").write_text("import 'squiggle-rn/register';\nimport './acme-secret-module';\n")
    (app / ".squiggle" / "config.jsonc").write_text('{"device": "web", "bundleId": "com.acme.secret"}')
    amiss, result = doctor("--bundle", exits=1)
    assert amiss["handshake"]["code"] == "E_BUNDLE"
    assert "acme-secret-module" in amiss["handshake"]["detail"]

    with zipfile.ZipFile(app / result["bundle"]) as archive:
        (text,) = (archive.read(name).decode() for name in archive.namelist())
    assert {"name": "handshake", "status": "fail", "code": "E_BUNDLE"} in json.loads(text)["checks"]
    token = json.loads((app / ".squiggle" / "local" / "identity.json").read_text())["token"]
    assert [secret for secret in ("acme", str(ROOT), token[:8]) if secret in text] == []
