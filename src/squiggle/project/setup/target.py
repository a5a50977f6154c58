"""What kind of app a folder holds."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from squiggle.model.errors import SquiggleError
from squiggle.project.app import named_folder
from squiggle.project.workspace import dependencies, members, read_manifest

WEB_PACKAGES = ("react-dom", "react-native-web")

_ADAPTERS = {
    "expo-router": ("expo-router",),
    "React Navigation": ("@react-navigation/native",),
    "Redux": ("redux", "react-redux", "@reduxjs/toolkit"),
    "Zustand": ("zustand",),
    "TanStack Query": ("@tanstack/react-query",),
}


@dataclass(frozen=True)
class Target:
    root: Path
    manifest: dict[str, Any]

    @classmethod
    def at(cls, root: Path) -> "Target":
        return cls(root, read_manifest(root))

    @property
    def dependencies(self) -> dict[str, str]:
        return dependencies(self.manifest)

    @property
    def is_app(self) -> bool:
        """A library names React Native as a peer."""
        peers = self.manifest.get("peerDependencies") or ()
        return "react-native" not in peers and bool({"expo", "react-native"} & self.dependencies.keys())

    @property
    def is_expo(self) -> bool:
        return "expo" in self.dependencies

    @property
    def adapters(self) -> list[str]:
        return [name for name, packages in _ADAPTERS.items() if self.dependencies.keys() & packages]

    @property
    def missing_web_packages(self) -> list[str]:
        return [name for name in WEB_PACKAGES if name not in self.dependencies]


def find_target(cwd: Path, app_dir: str | None) -> Target:
    """The app around `cwd`, or the only one in the monorepo that starts there."""
    start = named_folder(cwd, app_dir)
    folders = (start,) if app_dir else (start, *start.parents)
    nearest = Target.at(next((each for each in folders if (each / "package.json").is_file()), start))
    inside = [target for target in map(Target.at, members(nearest.root)) if target.is_app]
    # A monorepo's root often pins React Native without being an app.
    if nearest.is_app and (not inside or app_dir or any(nearest.root.glob("app.*"))):
        return nearest
    if len(inside) == 1:
        return inside[0]
    if inside:
        names = ", ".join(str(target.root.relative_to(nearest.root)) for target in inside)
        raise SquiggleError(
            f"{nearest.root} holds several apps: {names}.", "Name one with --app-dir.", code="E_NO_PROJECT"
        )
    raise SquiggleError(
        f"{nearest.root} holds no app: no package.json there depends on expo or react-native.",
        "Run this in the app's folder, or name that folder with --app-dir.",
        code="E_NO_PROJECT",
    )
