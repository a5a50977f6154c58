"""package.json, and the monorepo around an app."""

import json
import os
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from squiggle.model.errors import SquiggleError
from squiggle.project.files import read_if_present


def read_manifest(folder: Path) -> dict[str, Any]:
    """The folder's package.json, or nothing if it has none."""
    path = folder / "package.json"
    try:
        manifest = json.loads((read_if_present(path) or b"{}").decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise SquiggleError(f"{path} is not valid JSON: {error}.", "Repair it and try again.") from error
    if not isinstance(manifest, dict):
        raise SquiggleError(f"{path} does not hold an object.", "Repair it and try again.")
    return manifest


def dependencies(manifest: dict[str, Any]) -> dict[str, str]:
    sections = (manifest.get(name) for name in ("devDependencies", "dependencies"))
    return {name: str(spec) for each in sections if isinstance(each, dict) for name, spec in each.items()}


def installed_package(root: Path, name: str) -> Path | None:
    """Where Node would find the package from `root`."""
    candidates = (folder / "node_modules" / name for folder in (root, *root.parents))
    return next((path for path in candidates if (path / "package.json").is_file()), None)


def installed_version(root: Path, name: str) -> str | None:
    folder = installed_package(root, name)
    return str(read_manifest(folder).get("version")) if folder else None


def workspace_root(root: Path) -> Path:
    listing = (folder for folder in root.parents if _lists(_patterns(folder), root.relative_to(folder)))
    return next(listing, root)


def members(folder: Path) -> list[Path]:
    """The packages that `folder` lists as its workspaces."""
    patterns, found = _patterns(folder), []
    for parent, folders, files in os.walk(folder) if patterns else ():
        folders[:] = [name for name in folders if name not in ("node_modules", "Pods") and name[0] != "."]
        if "package.json" in files and _lists(patterns, Path(parent).relative_to(folder)):
            found.append(Path(parent))
    return sorted(path for path in found if path != folder)


def _lists(patterns: list[str], relative: Path) -> bool:
    matching = (each for each in patterns if _matches(Path(each.removeprefix("!")).parts, relative.parts))
    excluded = [pattern.startswith("!") for pattern in matching]
    return bool(excluded) and not any(excluded)


def _matches(pattern: tuple[str, ...], parts: tuple[str, ...]) -> bool:
    if pattern[:1] == ("**",):
        return any(_matches(pattern[1:], parts[skipped:]) for skipped in range(len(parts) + 1))
    if pattern and parts:
        return fnmatchcase(parts[0], pattern[0]) and _matches(pattern[1:], parts[1:])
    return pattern == parts


def _patterns(folder: Path) -> list[str]:
    listed: Any
    if text := read_if_present(folder / "pnpm-workspace.yaml"):
        import yaml

        try:
            listed = yaml.safe_load(text)
        except yaml.YAMLError:
            return []
    else:
        try:
            listed = read_manifest(folder).get("workspaces")
        except SquiggleError:
            # A broken file in some folder above the app is not the app's problem.
            return []
    patterns = listed.get("packages") if isinstance(listed, dict) else listed
    return [each for each in patterns if isinstance(each, str)] if isinstance(patterns, list) else []
