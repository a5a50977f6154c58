"""What `.squiggle/` holds, and what git should make of it."""

import json
import os.path
import shutil
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path

from squiggle.flow.schema import flow_schema
from squiggle.project.app import LOCAL_DIR, PROJECT_DIR, Project
from squiggle.project.config import CONFIG_FILE, Config, config_schema
from squiggle.project.files import append_lines
from squiggle.project.git import is_ignored
from squiggle.project.identity import ENV_FILE
from squiggle.project.sdk import tarball
from squiggle.project.setup.packages import links_sdk_folder
from squiggle.project.setup.plan import Plan
from squiggle.project.setup.target import Target
from squiggle.project.syntax import set_json

# What commands generate under .squiggle/, each as an ignore rule and as a file that it covers.
GENERATED = {
    f"/{LOCAL_DIR}/": f"{LOCAL_DIR}/file",
    "/runs/": "runs/file",
    "/recordings/": "recordings/file",
    "/perf.db*": "perf.db",
}
CONFIG_PATH = f"{PROJECT_DIR}/{CONFIG_FILE}"
ENV_COMMENT = "# Squiggle keeps this copy's token here."
_KEEP_SDK = "!/*.tgz"

_CONFIG = """\
{{
  "$schema": "./schema/config.json",
  // "web", "ios" or "android". `--device` overrides it.
  "device": "{device}"
}}
"""
_SMOKE = """\
# yaml-language-server: $schema={schema}
name: smoke
tags: [smoke]
steps:
  # Fails unless the app bundles, starts and shows a screen with no uncaught error.
  - launch
  # `squiggle inspect` lists the selectors for the next steps, such as:
  # - tap: Sign in
  # - assert: {{ visible: Welcome }}
"""


def default_device() -> str:
    """/usr/bin/xcrun is on every Mac, but only Xcode brings the simulator."""
    if sys.platform != "darwin" or not shutil.which("xcode-select"):
        return "web"
    developer = subprocess.run(["xcode-select", "-p"], capture_output=True, text=True, check=False).stdout
    return "ios" if Path(developer.strip(), "Platforms", "iPhoneSimulator.platform").is_dir() else "web"


def write_config(plan: Plan, device: str) -> None:
    source = plan.read(CONFIG_PATH)
    if source is None:
        plan.write(CONFIG_PATH, _CONFIG.format(device=device).encode(), f"settings, with device {device}")
    elif b"\0" in source:
        plan.instructions.append(f'In {CONFIG_PATH}, set "device" to "{device}".')
    else:
        plan.write(CONFIG_PATH, set_json(source, ("device",), device), f"set device to {device}")


def write_schemas(plan: Plan) -> None:
    for name, schema in (("config", config_schema()), ("flow", flow_schema())):
        path = f"{PROJECT_DIR}/schema/{name}.json"
        # Compared as values, since git or a formatter may have laid the file out anew.
        try:
            current = json.loads(plan.read(path) or b"null")
        except ValueError:
            current = None
        text = json.dumps(schema, separators=(",", ":")) + "\n"
        if current != json.loads(text):
            plan.write(path, text.encode(), f"the {name} schema, for editors")


def write_first_flow(plan: Plan, config: Config) -> None:
    flows = plan.root / config.flows_dir
    if not any(flows.rglob("*.y*ml")):
        plan.write(flows / "smoke.yaml", _smoke_flow(plan.root, flows).encode(), "a first flow")


def _smoke_flow(root: Path, flows: Path) -> str:
    return _SMOKE.format(schema=os.path.relpath(root / PROJECT_DIR / "schema" / "flow.json", flows))


def ignore_generated(plan: Plan, target: Target) -> None:
    inner = f"{PROJECT_DIR}/.gitignore"
    missing = [
        rule
        for rule, sample in GENERATED.items()
        if rule not in _rules(plan, inner) and not is_ignored(plan.root, f"{PROJECT_DIR}/{sample}")
    ]
    if not links_sdk_folder(target):
        # Many projects ignore *.tgz, and without this file nobody else can install the app.
        missing += {_KEEP_SDK} - set(_rules(plan, inner))
        if is_ignored(plan.root, PROJECT_DIR + "/") and not is_ignored(plan.root, "package.json"):
            plan.instructions.append(
                f"Stop ignoring {PROJECT_DIR}/ in git: the app cannot be installed without {tarball().name}."
            )
    if missing:
        plan.write(inner, append_lines(plan.read(inner) or b"", missing), "ignore what is generated")
    listed = any(fnmatchcase(ENV_FILE, rule.removeprefix("/")) for rule in _rules(plan, ".gitignore"))
    if not listed and not is_ignored(plan.root, ENV_FILE):
        rules = append_lines(plan.read(".gitignore") or b"", [ENV_COMMENT, ENV_FILE])
        plan.write(".gitignore", rules, f"ignore {ENV_FILE}")


def untouched_files(project: Project) -> list[Path]:
    """Those that are still as `init` wrote them."""
    plan, smoke, rules = Plan(project.root), project.flows_dir / "smoke.yaml", f"{PROJECT_DIR}/.gitignore"
    untouched = {
        project.root / CONFIG_PATH: plan.holds(CONFIG_PATH, _CONFIG.format(device=project.config.device)),
        smoke: plan.holds(smoke, _smoke_flow(project.root, smoke.parent)),
        project.root / rules: set() < set(_rules(plan, rules)) <= {*GENERATED, _KEEP_SDK},
    }
    return [path for path, so in untouched.items() if so]


def _rules(plan: Plan, name: str) -> list[str]:
    return [line.strip() for line in (plan.read(name) or b"").decode("utf-8-sig", "replace").splitlines()]
