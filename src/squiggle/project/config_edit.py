"""Changing one entry of the config, with its comments and layout left as they are."""

import json
import tempfile
from pathlib import Path

from tree_sitter import Node

from squiggle.model.errors import SquiggleError
from squiggle.project.files import BOM, Splice, read_if_present, splice, write_atomically
from squiggle.project.jsonc import read_jsonc
from squiggle.project.syntax import indent_unit, member, parse, remove_json, set_json, walk


def set_entry(path: Path, section: str, name: str, value: object) -> None:
    """Set `name` in the object under the top-level key `section`. None removes it."""
    source = read_if_present(path)
    expected = {} if source is None else read_jsonc(path)
    entries = expected.setdefault(section, {})
    source = source or b""
    if value is None:
        del entries[name]
        edited = remove_json(source, (section, name))
    else:
        edited = set_json(source if entries else _with_section(source, section), (section, name), value)
        entries[name] = value
    with tempfile.NamedTemporaryFile() as draft:
        draft.write(edited)
        draft.flush()
        try:
            safe = read_jsonc(Path(draft.name)) == expected
        except SquiggleError:
            safe = False
    if not safe:
        change = f"remove {name}" if value is None else f"set {json.dumps(name)}: {json.dumps(value)}"
        raise SquiggleError(
            f"{path} cannot be edited safely.",
            f'Save it as UTF-8, or in "{section}" {change} by hand.',
            code="E_CONFIG",
        )
    write_atomically(path, edited)


def _with_section(source: bytes, section: str) -> bytes:
    """An empty object on lines of its own, so that each entry gets a line."""
    if _section(source, section)[1]:
        return source
    added = set_json(source, (section,), {})
    offset, holder = _section(added, section)
    if holder is None or holder.start_point.row == 0:
        return added
    inside = offset + holder.start_byte + 1
    return splice(added, [Splice(inside, inside, f"\n{indent_unit(added)}")])


def _section(source: bytes, section: str) -> tuple[int, Node | None]:
    """The section's object, and what to add to a node's offsets to get the file's."""
    body = source.removeprefix(BOM)
    top = next((node for node in walk(parse(b"(" + body + b"\n)")) if node.type == "object"), None)
    return len(source) - len(body) - 1, member(top, section) if top else None
