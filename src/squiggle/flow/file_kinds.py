"""The kinds of value that name a file or hold code."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from squiggle.flow.kinds import TEXT, Kind, Schema, Text
from squiggle.flow.nodes import Node, Pairs, Scalar, read_text
from squiggle.flow.scope import UNKNOWN, Scope
from squiggle.flow.step_kinds import Scoped
from squiggle.model.script_steps import Script


class ArtifactName(Text):
    """The name of a file that a run writes. Whatever is given, it stays inside the run's folder."""

    def parse(self, text: str) -> str:
        kept = [part for part in re.split(r"[/\\]", text) if part.strip(". ")]
        if not (kept and text.isprintable()):
            raise ValueError("cannot name a file.")
        return "/".join(kept)


@dataclass
class NearbyPath(Text):
    """A path from the file in which it stands."""

    must_exist: bool = True

    def read(self, node: Node, key: str, scope: Scope) -> str:
        written: str = super().read(node, key, scope)
        path = os.path.normpath(Path(node.source.file).parent.absolute() / written)
        if self.must_exist and UNKNOWN not in path and not os.path.isfile(path):  # noqa: PTH113 (never raises)
            problem = f"The file that `{key}` names does not exist."
            raise node.error(problem, "Give its path from this file.", rule="missing-file")
        return path


class Code(Kind):
    """JavaScript, in which `${` is JavaScript's own."""

    def read(self, node: Node, key: str, scope: Scope) -> Script:
        if not isinstance(node, Scalar) or not node.text.strip():
            raise node.error(f"`{key}` must be JavaScript.", "Put it in quotes, or in a block after `|`.")
        return scope.script(node.text, node)

    def write(self, value: Script) -> Node:
        return Scalar(value.code)

    def schema(self) -> Schema:
        return {"type": "string"}


class CodeFile(NearbyPath):
    def read(self, node: Node, key: str, scope: Scope) -> Any:
        path = super().read(node, key, scope)
        return path, scope.script("" if UNKNOWN in path else read_text(Path(path)), node)

    def write(self, value: str) -> Node:
        return TEXT.write(value)


class ScriptShape(Scoped):
    def fields(self, node: Pairs, key: str, scope: Scope) -> dict[str, Any]:
        fields = super().fields(node, key, scope)
        if "path" in fields:
            fields["path"], fields["script"] = fields["path"]
        return fields

    def given(self, value: Any) -> Mapping[str, Any]:
        return {
            key: held for key, held in super().given(value).items() if not (key == "script" and value.path)
        }
