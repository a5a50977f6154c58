"""The plugin's place in the app's Babel config."""

from collections.abc import Iterator

from tree_sitter import Node

from squiggle.project.files import BOM, Splice, splice
from squiggle.project.setup.plan import Plan
from squiggle.project.setup.target import Target
from squiggle.project.syntax import (
    error_count,
    insert_item,
    items,
    member,
    parse,
    quoted,
    remove_item,
    string_value,
    text_of,
    walk,
)
from squiggle.project.workspace import installed_package

PLUGIN = "squiggle-rn/babel"

# In the order that Metro's transformers look for them.
_CONFIGS = (
    *(f".babelrc{end}" for end in ("", ".js", ".cjs", ".mjs", ".json", ".cts")),
    *(f"babel.config.{end}" for end in ("js", "cjs", "mjs", "json", "cts", "ts", "mts")),
)
_FUNCTIONS = ("function_expression", "function_declaration", "arrow_function", "method_definition")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_NEW_CONFIG = """\
module.exports = function (api) {{
  api.cache(true);
  return {{
    presets: [{preset}],
    plugins: ['{plugin}'],
  }};
}};
"""


def add_babel_plugin(plan: Plan, target: Target) -> None:
    for name in _CONFIGS:
        if (source := plan.read(name)) is not None:
            if edited := with_plugin(source, name):
                plan.write(name, edited, "add the plugin that gives source lines")
            else:
                plan.instructions.append(f"Add '{PLUGIN}' to the plugins in {name}.")
            return
    name = "babel.config.cjs" if target.manifest.get("type") == "module" else "babel.config.js"
    text = _NEW_CONFIG.format(preset=_default_preset(target), plugin=PLUGIN)
    plan.write(name, text.encode(), "the default preset, and the plugin that gives source lines")


def remove_babel_plugin(plan: Plan, target: Target) -> None:
    for name in _CONFIGS:
        if plan.holds(name, _NEW_CONFIG.format(preset=_default_preset(target), plugin=PLUGIN)):
            plan.write(name, None, "as `init` wrote it")
        elif source := plan.read(name):
            plan.write(name, without_plugin(source, name), "the plugin")


def _default_preset(target: Target) -> str:
    if not target.is_expo:
        old = "metro-react-native-babel-preset"
        return f"'module:{old if old in target.dependencies else '@react-native/babel-preset'}'"
    if "babel-preset-expo" in target.dependencies or installed_package(target.root, "babel-preset-expo"):
        return "'babel-preset-expo'"
    # Where packages are not hoisted, only Expo can see its preset.
    return "require.resolve('babel-preset-expo', { paths: [require.resolve('expo/package.json')] })"


def with_plugin(source: bytes, name: str) -> bytes | None:
    """The config with the plugin in it, or None where that cannot be done with certainty."""
    if name == ".babelrc" or name.endswith(".json"):
        prefix = b"module.exports = "
        edited = _with_plugin(prefix + source.removeprefix(BOM), name, key='"plugins"')
        return edited and (BOM if source.startswith(BOM) else b"") + edited.removeprefix(prefix)
    return _with_plugin(source, name, key="plugins")


def without_plugin(source: bytes, name: str) -> bytes:
    """Wherever it is a plain item of `plugins`, or of a list that has a name."""
    bom = BOM if source.startswith(BOM) else b""
    prefix = b"module.exports = " if name == ".babelrc" or name.endswith(".json") else b""
    code = prefix + source.removeprefix(bom)
    program = parse(code, name)
    splices = []
    for node in walk(program):
        listed = node.parent if string_value(node) == PLUGIN else None
        if listed and listed.type == "array" and (holder := listed.parent) and holder.type != "array":
            alone = holder.type == "pair" and text_of(listed) == f"[{text_of(node)}]"
            splices += remove_item(code, holder if alone else node)
    edited = splice(code, set(splices))
    return (
        bom + edited.removeprefix(prefix)
        if error_count(parse(edited, name)) <= error_count(program)
        else source
    )


def _with_plugin(source: bytes, name: str, key: str) -> bytes | None:
    program = parse(source, name)
    if _names_plugin(program):
        return source
    configs = [config for value in _exported(program) for config in _outcomes(value, program)]
    if not configs or program.has_error or _changes_plugins_later(program):
        return None
    literal = quoted(PLUGIN, program) if key == "plugins" else f'"{PLUGIN}"'
    splices: list[Splice] = []
    for config in configs:
        # A spread may bring plugins of its own, which would replace ours or be replaced by them.
        if config.type != "object" or any(item.type == "spread_element" for item in items(config)):
            return None
        if (plugins := member(config, "plugins")) is None:
            added = insert_item(source, config, f"{key}: [{literal}]", len(items(config)))
        elif (listed := _array(plugins, program)) is not None:
            # Never last: Reanimated's plugin wants that place.
            added = insert_item(source, listed, literal, 0)
        else:
            return None
        splices += [each for each in added if each not in splices]
    edited = splice(source, splices)
    again = parse(edited, name)
    return edited if _names_plugin(again) and not error_count(again) else None


def _names_plugin(program: Node) -> bool:
    return any(string_value(node) in (PLUGIN, f"{PLUGIN}.js", f"module:{PLUGIN}") for node in walk(program))


def _changes_plugins_later(program: Node) -> bool:
    assigned = (
        node.child_by_field_name("left") for node in walk(program) if node.type == "assignment_expression"
    )
    return any(text_of(left).rpartition(".")[2] == "plugins" for left in assigned)


def _exported(program: Node) -> Iterator[Node]:
    for statement in items(program):
        if statement.type == "export_statement" and any(
            part.type == "default" for part in statement.children
        ):
            yield items(statement)[-1]
        elif statement.type == "expression_statement":
            assignment = statement.children[0]
            value = assignment.child_by_field_name("right")
            if value and text_of(assignment.child_by_field_name("left")) == "module.exports":
                yield value


def _outcomes(node: Node, program: Node, seen: tuple[int, ...] = ()) -> list[Node]:
    """Each expression that `node` may come to, through names, branches and a function's returns."""
    following: list[Node | None] = []
    if node.id in seen or len(seen) > 20:
        return [node]
    if node.type in _WRAPPERS or node.type == "return_statement":
        following = [*items(node)[:1]]
    elif node.type in ("identifier", "shorthand_property_identifier"):
        following = [_definition(text_of(node), program)]
    elif node.type == "ternary_expression":
        following = [node.child_by_field_name(branch) for branch in ("consequence", "alternative")]
    elif node.type in _FUNCTIONS and (body := node.child_by_field_name("body")):
        returns = (each for each in walk(body) if each.type == "return_statement" and _owner(each) == node)
        following = [*returns] if body.type == "statement_block" else [body]
    known = [each for each in following if each]
    return [end for each in known for end in _outcomes(each, program, (*seen, node.id))] or [node]


def _owner(node: Node | None) -> Node | None:
    while node and node.type not in _FUNCTIONS:
        node = node.parent
    return node


def _definition(name: str, program: Node) -> Node | None:
    """What the name stands for, if the file gives it exactly one meaning."""
    found = [
        node
        for node in walk(program)
        if node.type in ("variable_declarator", "function_declaration", "assignment_expression")
        and text_of(node.child_by_field_name("name") or node.child_by_field_name("left")) == name
    ]
    if len(found) != 1:
        return None
    return found[0] if found[0].type == "function_declaration" else found[0].child_by_field_name("value")


def _array(value: Node, program: Node) -> Node | None:
    node, *others = _outcomes(value, program)
    callee = node.child_by_field_name("function")
    if callee and text_of(callee.child_by_field_name("property")) in ("filter", "concat"):
        node = callee.children[0]
    return node if node.type == "array" and not others else None
