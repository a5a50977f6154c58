"""Reading a flow file, with its subflows and its prerequisite, into steps."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from squiggle.flow.find import candidates, flow_files, flows_dir_of
from squiggle.flow.kinds import ANY_TEXT, VARIABLES
from squiggle.flow.nodes import Node, Pairs, read_documents
from squiggle.flow.problems import FileError, did_you_mean
from squiggle.flow.scope import Ledger, Scope
from squiggle.flow.vocabulary.header import FREE_PREFIX, HEADER
from squiggle.model.steps import Flow, FlowConfig


def load_flow(
    path: Path, *, overrides: Mapping[str, str], environ: Mapping[str, str], flows_dir: Path | None = None
) -> Flow:
    """`overrides` are the values of --env. Raises FileError for any fault in any of the files."""
    loader = Loader(path.parent, flows_dir or flows_dir_of(path))
    return loader.flow(path, loader.scope(overrides, environ), {})


class Loader:
    def __init__(self, folder: Path, flows_dir: Path | None) -> None:
        # Where steps that come from no file look for subflows.
        self.folder = folder
        self.flows_dir = flows_dir
        self.documents: dict[Path, Pairs] = {}
        self.found: dict[tuple[Path, str], list[Path]] = {}

    def scope(self, overrides: Mapping[str, str], environ: Mapping[str, str]) -> Scope:
        return Scope(load=self.subflow, overrides=overrides, environ=environ, ledger=Ledger())

    def flow(self, path: Path, scope: Scope, passed: Mapping[str, str]) -> Flow:
        if path not in self.documents:
            self.documents[path] = flow_document(read_documents(path), str(path))
        callers = (*scope.callers, os.path.realpath(path))
        return self.build(self.documents[path], replace(scope, callers=callers, literal=False), passed)

    def build(self, document: Pairs, scope: Scope, passed: Mapping[str, str]) -> Flow:
        ledger, file = scope.ledger, document.source.file
        ledger.charge(document, weight=document.weight)
        known_secrets = len(ledger.secrets)
        header = HEADER.pairs(document.only(lambda key: not key.startswith(FREE_PREFIX)), "flow")
        scope = _with_header_variables(header, scope, passed)
        fields = HEADER.fields(header.only(lambda key: key != "env"), "flow", scope)
        prerequisite = fields.get("prerequisite", {})
        return Flow(
            name=fields.get("name", Path(file).stem),
            file=file,
            steps=fields["steps"],
            tags=fields.get("tags", ()),
            config=fields.get("config", FlowConfig()),
            prerequisite=prerequisite.get("flow"),
            reuse_prerequisite=prerequisite.get("reuse", False),
            secrets=tuple(dict.fromkeys(filter(None, ledger.secrets[known_secrets:]))),
        )

    def subflow(self, scope: Scope, reference: str, node: Node, passed: Mapping[str, str]) -> Flow:
        path = self.locate(reference, node, Path(node.source.file).parent if scope.callers else self.folder)
        real = os.path.realpath(path)
        if real in scope.callers:
            cycle = " -> ".join(
                Path(each).name for each in (*scope.callers[scope.callers.index(real) :], real)
            )
            raise node.error(f"These flows form a cycle: {cycle}.", "Remove one of the calls.", rule="cycle")
        return self.flow(path, scope.deeper(node), passed)

    def locate(self, reference: str, node: Node, folder: Path) -> Path:
        if (folder, reference) not in self.found:
            folders = (folder, self.flows_dir) if self.flows_dir else (folder,)
            self.found[folder, reference] = candidates(reference, folders, self.flows_dir)
        found = self.found[folder, reference]
        if len(found) > 1:
            raise node.error(f"Several flows have this name: {', '.join(map(str, found))}.", "Give a path.")
        if not found:
            nearby = flow_files(self.flows_dir) if self.flows_dir else folder.glob("*.y*ml")
            hint = did_you_mean(Path(reference).stem, (path.stem for path in nearby))
            remedy = "Give a flow's name, or its path from this file."
            raise node.error(f"The flow named here does not exist.{hint}", remedy, rule="missing-file")
        return found[0]


def flow_document(documents: list[Node], file: str) -> Pairs:
    if not documents:
        raise FileError(file, 1, "The flow is empty.", "Add `steps:` with a step, such as `- launch`.")
    if len(documents) > 1:
        raise documents[1].error("A flow is one YAML document.", "Remove the `---` line before this.")
    if not isinstance(documents[0], Pairs):
        raise documents[0].error(
            "A flow must be a map with `steps`.", "Put `steps:` above the list of steps."
        )
    return documents[0]


def _with_header_variables(header: Pairs, scope: Scope, passed: Mapping[str, str]) -> Scope:
    """A header's value may use those before it. One that is overruled is not read, so it needs nothing."""
    variables = {**scope.variables, **passed}
    scope = replace(scope, variables=variables)
    if "env" in header.values:
        for name, node in VARIABLES.entries(header.values["env"], "env").items():
            if name not in passed and name not in scope.overrides:
                variables[name] = ANY_TEXT.read(node, name, scope)
    return scope
