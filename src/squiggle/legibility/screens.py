"""The app's screens, under the names that its router gives them at run time."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from squiggle.legibility.module import DEFAULT, Module, Part, Site
from squiggle.legibility.names import Foreign, Names
from squiggle.project.syntax import items, member, string_value, text_of, walk

_NO_SCREEN = re.compile(r"_layout|\+html|\+native-intent|\+middleware|.*\+api")
_STATIC_NAVIGATOR = re.compile(rb"Navigator\(\s*\{")


def find_screens(modules: Sequence[Module], names: Names, *, file_based: bool) -> dict[str, list[Part]]:
    """A screen has more than one part where its file has a variant for each platform."""
    screens: dict[str, list[Part]] = {}
    found = _routes(modules) if file_based else _registered(modules)
    for screen, module, name in list(found) or _by_convention(modules):
        meaning = names.meaning(module, name)
        for part in () if isinstance(meaning, Foreign) else meaning:
            is_navigator = any(each.name.endswith(".Navigator") for each in part.elements)
            if not is_navigator and part not in screens.setdefault(screen, []):
                screens[screen].append(part)
    return screens


def registers_a_screen(site: Site) -> bool:
    """Such a site does not render the screen inside its own component."""
    for node in reversed(site.chain[:-1]):
        if node.type == "jsx_attribute":
            if text_of(node.child(0)) != "component":
                return False
        elif node.type in ("jsx_element", "jsx_self_closing_element", "jsx_opening_element"):
            tag = node.child_by_field_name("open_tag") or node
            if tag != site.node:
                return text_of(tag.child_by_field_name("name")).endswith(".Screen")
    return False


def _routes(modules: Sequence[Module]) -> Iterator[tuple[str, Module, str]]:
    folder = "src/app/" if any(each.file.startswith("src/app/") for each in modules) else "app/"
    for module in modules:
        segments = module.key.removeprefix(folder).split("/")
        if module.file.startswith(folder) and not _NO_SCREEN.fullmatch(segments[-1]):
            kept = [each for each in segments if not each.startswith("(")]
            route = "/" + "/".join(kept[:-1] if kept[-1:] == ["index"] else kept)
            yield route, module, module.exports.get(DEFAULT, DEFAULT)


def _registered(modules: Sequence[Module]) -> Iterator[tuple[str, Module, str]]:
    for module in modules:
        for element in module.elements:
            if not element.name.endswith(".Screen") or "name" not in element.attributes:
                continue
            # `name={Routes.Home}` usually holds its own last word.
            screen = element.literal("name") or text_of(element.attributes["name"]).rpartition(".")[2]
            if component := element.attributes.get("component"):
                yield screen, module, text_of(component)
            for tag in (node for child in element.children for node in walk(child)):
                if tag.type in ("jsx_opening_element", "jsx_self_closing_element"):
                    yield screen, module, text_of(tag.child_by_field_name("name"))
                    break
        if _STATIC_NAVIGATOR.search(module.source):
            yield from ((screen, module, name) for screen, name in _configured(module.root))


def _configured(root: Node) -> Iterator[tuple[str, str]]:
    """React Navigation's static form: `screens: { Home, Cart: { screen: CartScreen } }`."""
    for holder in (node for node in walk(root) if node.type == "object"):
        listed = member(holder, "screens")
        for entry in items(listed) if listed and listed.type == "object" else ():
            key, value = (entry.child_by_field_name(side) or entry for side in ("key", "value"))
            component = member(value, "screen") if value.type == "object" else value
            yield string_value(key) or text_of(key), text_of(component)


def _by_convention(modules: Sequence[Module]) -> list[tuple[str, Module, str]]:
    """With no router to go by: what is called a screen, or else the app as a whole."""
    tops = [part for module in modules for part in module.parts.values() if not part.outer]
    named = [
        (part.name, part.module, part.name) for part in tops if re.fullmatch(r"[A-Z]\w*Screen", part.name)
    ]
    roots = (module for module in modules if module.key in ("App", "src/App"))
    return named or [("App", module, module.exports.get(DEFAULT, "App")) for module in roots]
