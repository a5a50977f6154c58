"""The app's dependencies on the SDK and on the web target's packages."""

import json

from squiggle.project.app import PROJECT_DIR
from squiggle.project.sdk import PACKAGE, same_archive, tarball
from squiggle.project.setup.plan import Plan
from squiggle.project.setup.target import Target
from squiggle.project.syntax import remove_json, set_json
from squiggle.project.workspace import installed_package


def links_sdk_folder(target: Target) -> bool:
    """Someone points the app at a copy of the SDK that they keep up themselves."""
    spec = target.dependencies.get(PACKAGE, "")
    return spec.startswith(("file:", "link:", "portal:", "workspace:")) and not spec.endswith(".tgz")


def add_sdk(plan: Plan, target: Target) -> None:
    if links_sdk_folder(target):
        return
    name, content = tarball()
    path = f"{PROJECT_DIR}/{name}"
    if not same_archive(plan.read(path) or b"", content):
        plan.write(path, content, "the SDK, to be committed")
    if target.dependencies.get(PACKAGE) not in (f"file:./{path}", f"file:{path}"):
        _depend(plan, target, PACKAGE, f"file:./{path}")
    for older in sorted((target.root / PROJECT_DIR).glob(f"{PACKAGE}-*.tgz")):
        if older.name != name:
            plan.write(older, None, "an earlier SDK")


def remove_sdk(plan: Plan, target: Target) -> bool:
    """Says whether the app depended on it."""
    for section in ("dependencies", "devDependencies"):
        remove_from_manifest(plan, (section, PACKAGE), f"the dependency on {PACKAGE}")
    for archive in sorted((target.root / PROJECT_DIR).glob(f"{PACKAGE}-*.tgz")):
        plan.write(archive, None, "the SDK")
    return PACKAGE in target.dependencies


def add_web_packages(plan: Plan, target: Target) -> None:
    """At the versions that the installed Expo names."""
    if not target.is_expo:
        plan.instructions.append("The web device needs Expo. Use --device ios or --device android.")
        return
    expo = installed_package(target.root, "expo")
    versions = json.loads((expo and plan.read(expo / "bundledNativeModules.json")) or b"{}")
    # react-dom refuses to load beside any React but its own.
    if target.dependencies.get("react", "")[:1].isdigit():
        versions["react-dom"] = target.dependencies["react"]
    missing = target.missing_web_packages
    if not versions.keys() >= set(missing):
        plan.instructions.append(f"Add the web target: npx expo install {' '.join(missing)}")
        return
    for name in missing:
        _depend(plan, target, name, versions[name])


def _depend(plan: Plan, target: Target, name: str, spec: str) -> None:
    section = "devDependencies" if name in (target.manifest.get("devDependencies") or ()) else "dependencies"
    set_in_manifest(plan, (section, name), spec, f"depend on {name}")


def set_in_manifest(plan: Plan, keys: tuple[str, ...], value: str, reason: str) -> None:
    edited = set_json(plan.read("package.json") or b"", keys, value)
    found = json.loads(edited)
    for key in keys:
        found = found.get(key, {})
    if found == value:
        plan.write("package.json", edited, reason)
    else:
        plan.instructions.append(f'In package.json, set {".".join(keys)} to "{value}".')


def remove_from_manifest(plan: Plan, keys: tuple[str, ...], reason: str) -> None:
    if source := plan.read("package.json"):
        plan.write("package.json", remove_json(source, keys), reason)
