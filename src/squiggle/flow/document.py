"""A flow file as nodes of our own language, whichever language it was written in."""

from dataclasses import dataclass, field
from pathlib import Path

from squiggle.flow.nodes import Items, Node, Pairs, parse_documents, read_text
from squiggle.flow.problems import FileError


@dataclass
class Document:
    root: Pairs
    maestro: bool = False
    # Of the commands that could not be translated, which `root` leaves out.
    errors: list[FileError] = field(default_factory=list)
    warnings: list[FileError] = field(default_factory=list)


def parse_flow(text: str, file: str) -> list[Node]:
    """A file's documents. Only Maestro lets a key be given twice."""
    documents = parse_documents(text, file, allow_duplicates=True)
    if documents and documents[0].source.duplicates and not is_maestro(documents):
        raise documents[0].source.duplicates[0]
    return documents


def read_flow(path: Path) -> list[Node]:
    return parse_flow(read_text(path), str(path))


def is_maestro(documents: list[Node]) -> bool:
    """A header with no `steps`, which names an app or is followed by a list."""
    header = documents[0] if documents else None
    if not isinstance(header, Pairs) or "steps" in header.values:
        return False
    listed = len(documents) > 1 and isinstance(documents[1], Items)
    return listed or "appId" in header.values or "url" in header.values
