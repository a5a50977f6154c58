"""The import that starts the SDK. It has to come first, before anything loads React's renderer."""

import os.path
import re
from pathlib import Path

from tree_sitter import Node

from squiggle.project.files import BOM, Splice, splice, without_lines
from squiggle.project.setup.packages import remove_from_manifest, set_in_manifest
from squiggle.project.setup.plan import Plan
from squiggle.project.setup.target import Target
from squiggle.project.syntax import error_count, items, parse, quoted, string_value, text_of

REGISTER = "squiggle-rn/register"

_EXPO_ENTRY = "expo/AppEntry"
_WHY_FIRST = (
    "// First, so that the SDK is in place before React's renderer loads. Release builds leave it out."
)
_EXTENSIONS = (".ts", ".tsx", ".mjs", ".js", ".jsx", ".cjs")
_PLATFORMS = ("", ".native", ".ios", ".android", ".web")
# Comments about the whole file, which must stay at its top.
_FILE_COMMENT = re.compile(
    r"^///|@flow|@format|@jsx|@ts-(no)?check|eslint-(env|disable(?!-))|(?i:copyright|spdx)"
)
_STATEMENT_COMMENT = re.compile(r"^//|-next-line|@ts-(ignore|expect-error)|prettier-ignore")


def import_sdk_first(plan: Plan, target: Target) -> None:
    main, files = _entry(target)
    for path in files:
        name = os.path.relpath(path, target.root)
        if edited := with_import(plan.read(path) or b"", path.name):
            plan.write(path, edited, "start the SDK first")
        else:
            plan.instructions.append(f"Make this the first line of code in {name}: import '{REGISTER}';")
    if files:
        return
    module = (main or _EXPO_ENTRY).rpartition("node_modules/")[2]
    package = re.match(r"(@[^/]+/)?[^/]*", module)
    if not (target.is_expo and package and package[0] in target.dependencies):
        plan.instructions.append(f"Make this the first line of the app's entry file: import '{REGISTER}';")
        return
    names = (f"{stem}.js" for stem in ("index", "entry", "squiggle-entry"))
    name = next((each for each in names if not _variants(target.root, each)), "squiggle-entry.js")
    plan.write(name, _new_entry(module).encode(), f"start the SDK, then {module}")
    set_in_manifest(plan, ("main",), name, f"start from {name}")


def remove_sdk_import(plan: Plan, target: Target) -> None:
    main, files = _entry(target)
    for path in files:
        source = plan.read(path) or b""
        last = re.search(rb"import '([^']+)';\s*\Z", source)
        module = last[1].decode(errors="replace") if last else ""
        if path.name != main or len(files) > 1 or not plan.holds(path, _new_entry(module)):
            plan.write(path, without_import(source, path.name), "the SDK's import")
            continue
        plan.write(path, None, "as `init` wrote it")
        if module == _EXPO_ENTRY:
            remove_from_manifest(plan, ("main",), "start from Expo's own entry")
        else:
            set_in_manifest(plan, ("main",), module, f"start from {module}")


def without_import(source: bytes, name: str) -> bytes:
    ours = (each for each in _statements(parse(source, name)) if _loaded_by(each) == REGISTER)
    return without_lines(splice(source, [_removal(source, each) for each in ours]), [_WHY_FIRST])


def _removal(source: bytes, statement: Node) -> Splice:
    line_end = re.compile(rb"(\r?\n)?").match(source, statement.end_byte)
    return Splice(statement.start_byte, line_end.end() if line_end else statement.end_byte, "")


def _new_entry(module: str) -> str:
    return f"{_WHY_FIRST}\nimport '{REGISTER}';\nimport '{module}';\n"


def _entry(target: Target) -> tuple[str | None, list[Path]]:
    """What package.json names, and the app's own files that it starts from."""
    main = target.manifest.get("main")
    main = main if isinstance(main, str) and main else None
    # React Native's own build scripts always start from index.
    return main, _variants(target.root, main if main and target.is_expo else "index")


def _variants(root: Path, main: str) -> list[Path]:
    """The app's own files that `main` may mean, on any platform."""
    if "node_modules" in Path(main).parts:
        return []
    named = root / main
    stem = named.with_suffix("") if named.suffix in _EXTENSIONS else named
    for base in (stem, named / "index"):
        found = (
            next(
                (
                    path
                    for end in (named.suffix, *_EXTENSIONS)
                    if _is_source(path := f"{base}{platform}{end}")
                ),
                "",
            )
            for platform in _PLATFORMS
        )
        if files := [Path(path) for path in found if path]:
            return files
    return []


def _is_source(path: str) -> bool:
    return path.endswith(_EXTENSIONS) and Path(path).is_file()


def with_import(source: bytes, name: str) -> bytes | None:
    """The entry file with the import first, or None where that cannot be done with certainty."""
    if b"\0" in source:
        return None
    program = parse(source, name)
    statements = _statements(program)
    if _starts_sdk(statements):
        return source
    commonjs = statements and not any(
        each.type in ("import_statement", "export_statement") for each in statements
    )
    specifier = quoted(REGISTER, program)
    semicolon = ";" if not statements or any(text_of(each).endswith(";") for each in statements) else ""
    line = f"require({specifier}){semicolon}" if commonjs else f"import {specifier}{semicolon}"
    if statements:
        start = _with_its_comments(statements[0]).start_byte
        splices = [Splice(start, start, f"{line}\n")]
    else:
        splices = [
            Splice(len(source), len(source), f"\n{line}\n" if source.removeprefix(BOM) else f"{line}\n")
        ]
    splices += [_removal(source, late) for late in statements if _loaded_by(late) == REGISTER]
    edited = splice(source, splices)
    again = parse(edited, name)
    return edited if _starts_sdk(_statements(again)) and error_count(again) <= error_count(program) else None


def _statements(program: Node) -> list[Node]:
    """All but the shebang and directives such as "use strict"."""
    return [
        node
        for node in items(program)
        if node.type != "hash_bang_line"
        and not (node.type == "expression_statement" and node.children[0].type == "string")
    ]


def _starts_sdk(statements: list[Node]) -> bool:
    # Imports are hoisted above any `require`.
    imports = [each for each in statements if each.type == "import_statement"]
    return bool(statements) and _loaded_by((imports or statements)[0]) == REGISTER


def _loaded_by(statement: Node) -> str | None:
    if statement.type == "import_statement":
        return string_value(statement.child_by_field_name("source"))
    required = re.fullmatch(r"""require\(\s*['"](.*)['"]\s*\);?""", text_of(statement))
    return required[1] if required else None


def _with_its_comments(node: Node) -> Node:
    while (above := node.prev_sibling) and above.type == "comment":
        comment = text_of(above)
        adjacent = above.end_point.row >= node.start_point.row - 1
        trailing = above.prev_sibling and above.prev_sibling.end_point.row == above.start_point.row
        if (
            not adjacent
            or trailing
            or _FILE_COMMENT.search(comment)
            or not _STATEMENT_COMMENT.search(comment)
        ):
            break
        node = above
    return node
