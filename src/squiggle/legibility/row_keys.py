"""Expressions that tell an element's copies apart, for a testID that is unique in a list."""

import re
from collections.abc import Iterator
from itertools import combinations

from tree_sitter import Node

from squiggle.legibility.context import Loop
from squiggle.legibility.module import FUNCTIONS, Element, Part, Site, called_name
from squiggle.legibility.program import Program
from squiggle.legibility.props import Props, parameters, pattern_of
from squiggle.project.syntax import items, text_of, walk

# Evaluating one of these a second time changes nothing and gives the same.
_PURE_CALLS = {"toString", "String"}
_IMPURE = {"update_expression", "assignment_expression", "augmented_assignment_expression", "new_expression"}
_PATH = re.compile(r"([\w$]+)((?:\??\.[\w$]+)*)")


def row_keys(program: Program, several: set[Part], element: Element) -> list[str] | None:
    """Outermost first. Empty where there is one copy, and None where the copies cannot be told apart."""
    if _is_reused(program, several, element):
        return None
    keys = [(0, _instance_key(program, several, element))] if element.part in several else []
    loops = program.context(element).loops
    for index, loop in enumerate(loops):
        end = loops[index + 1].depth if index + 1 < len(loops) else None
        keys.append((loop.depth, _loop_key(element.chain[loop.depth : end], loop)))
    if any(key is None or _is_out_of_reach(key, element, depth) for depth, key in keys):
        return None
    return [key for _, key in keys if key]


def _is_reused(program: Program, several: set[Part], element: Element) -> bool:
    """It is kept in a variable, which is then placed twice or in a list."""
    loops = len(program.context(element).loops)
    for depth, holder in enumerate(element.chain):
        if holder.type != "variable_declarator" or depth < 2:
            continue
        name, block = text_of(holder.child_by_field_name("name")), element.chain[depth - 2]
        mentions = (node for each, node in element.part.module.mentions() if each == name)
        inside = (node for node in mentions if block.start_byte <= node.start_byte < block.end_byte)
        sites = [site for node in inside if (site := element.part.module.site(name, node))]
        contexts = [program.context(site) for site in sites]
        if (
            any(site.part is not element.part and site.part in several for site in sites)
            or any(len(context.loops) > loops for context in contexts)
            or not all(one.excludes(other) for one, other in combinations(contexts, 2))
        ):
            return True
    return False


def _instance_key(program: Program, several: set[Part], element: Element) -> str | None:
    part = element.part
    users = program.users.get(part, [])
    if not users or part in program.untraced or any(site.part in several for site in users):
        return None
    props: Props = program.props(part)
    if not any(program.context(site).loops for site in users):
        return _distinct_prop(users, props)
    site, context = users[0], program.context(users[0])
    if len(users) > 1 or len(context.loops) > 1:
        return None
    loop = context.loops[0]
    if context.callback or not isinstance(site, Element):
        own = program.context(element).loops
        row = element.chain[: own[0].depth if own else None]
        return _loop_key(row, loop, called_by_list=context.callback is not None)
    # `<Row key={item.id} product={item} />` knows its key as `product.id`.
    path = _PATH.fullmatch(_loop_key(site.chain[loop.depth :], loop) or "")
    for name, value in site.attributes.items() if path and not site.spreads else ():
        given = text_of(value)
        if path and name not in ("key", "ref") and f"{path[0]}.".startswith(f"{given}.") and props.read(name):
            return f"{props.read(name)}{path[0][len(given) :]}"
    return None


def _distinct_prop(users: list[Site], props: Props) -> str | None:
    """A prop that every use sets to a text of its own, such as a title."""
    elements = [site for site in users if isinstance(site, Element) and not site.spreads]
    for name in elements[0].attributes if len(elements) == len(users) else ():
        texts = {each.literal(name) for each in elements}
        if name != "key" and name.isidentifier() and None not in texts and len(texts) == len(elements):
            return props.read(name)
    return None


def _loop_key(row: list[Node], loop: Loop, *, called_by_list: bool = True) -> str | None:
    """`row` runs from the loop's callback or statement towards the element."""
    # Sections number their rows from 0 each.
    in_sections = loop.tag is not None and _attribute(loop.tag, "sections") is not None
    # Only on the row's outermost element does a key tell rows apart.
    tags = (node.child_by_field_name("open_tag") or node for node in row if node.type.startswith("jsx_"))
    outermost = next((tag for tag in tags if tag.child_by_field_name("name")), None)
    key = outermost and _attribute(outermost, "key")
    if key and _is_repeatable(key) and not (in_sections and "index" in text_of(key)):
        return _without_cast(text_of(key))
    given = parameters(row[0]) if called_by_list and row[0].type in FUNCTIONS else []
    if loop.tag is None:
        index = pattern_of(given[loop.index_at]) if len(given) > loop.index_at else None
        return text_of(index) if index and index.type == "identifier" else None
    props = Props(row[0])
    extractor = _attribute(loop.tag, "keyExtractor")
    item = props.read("item", named_only=True) if given else None
    if item and extractor and extractor.type == "arrow_function" and parameters(extractor):
        path = _PATH.fullmatch(_without_cast(text_of(extractor.child_by_field_name("body"))))
        if path and path[1] == text_of(pattern_of(parameters(extractor)[0])):
            return item + path[2]
    return None if in_sections else props.read("index", named_only=True)


def _without_cast(key: str) -> str:
    found = re.fullmatch(r"String\(([\w$.]+)\)|([\w$.]+)\.toString\(\)|`\$\{([\w$.]+)\}`", key)
    return next(filter(None, found.groups())) if found else key


def _attribute(tag: Node, name: str) -> Node | None:
    """What is in its braces."""
    for each in tag.named_children:
        if each.type == "jsx_attribute" and text_of(each.child(0)) == name:
            return next(iter(items(each.named_children[-1])), None)
    return None


def _is_repeatable(key: Node) -> bool:
    nodes, text = list(walk(key)), text_of(key)
    calls = {called_name(node) for node in nodes if node.type == "call_expression"}
    kinds = {node.type for node in nodes}
    whole = "\n" not in text and "\ufffd" not in text
    return whole and "identifier" in kinds and calls <= _PURE_CALLS and kinds.isdisjoint(_IMPURE)


def _is_out_of_reach(key: str, element: Element, depth: int) -> bool:
    """At the element, a name in the key means something else or has no value yet."""
    used = set(re.findall(r"(?<![\w$.])[\w$]+", key))
    patterns = _hiding(element.chain[depth + 1 :], element.node.start_byte)
    return any(not used.isdisjoint(re.findall(r"[\w$]+", text_of(pattern))) for pattern in patterns)


def _hiding(below: list[Node], place: int) -> Iterator[Node | None]:
    """What the functions in `below` declare, and what its blocks declare after `place`."""
    nested = False
    for node in below:
        if node.type in FUNCTIONS:
            nested = True
            yield from map(pattern_of, parameters(node))
        elif node.type == "statement_block":
            for each in node.named_children:
                if each.type.endswith("_declaration") and (nested or each.start_byte > place):
                    yield from (declarator.child_by_field_name("name") for declarator in items(each))
