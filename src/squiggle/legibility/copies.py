"""What a screen renders more than once."""

from collections.abc import Iterator

from squiggle.legibility.context import Context
from squiggle.legibility.module import Element, Part
from squiggle.legibility.program import Program

# Comparing every pair of a component's uses must not take long in a file that was generated.
_MOST_COMPARED = 20


def reach(program: Program) -> tuple[dict[Part, set[Part]], set[Part]]:
    """The parts that each renders, itself included, and those of which a screen may have several."""
    reached: dict[Part, set[Part]] = {}
    several = set[Part]()
    for part in program.parts:
        reached[part] = {part}
        earlier: list[tuple[Context, set[Part]]] = []
        for site, parts in program.uses.get(part, ()):
            context = program.context(site)
            below = set[Part]().union(*(reached.get(each, (each,)) for each in parts))
            if context.loops:
                several |= below
            elif len(earlier) > _MOST_COMPARED:
                several |= below & reached[part]
            elif not below.isdisjoint(reached[part]):
                for other, theirs in earlier:
                    several |= set() if context.excludes(other) else below & theirs
            earlier.append((context, below))
            reached[part] |= below
    for part in program.recursive | program.untraced:
        several |= reached[part]
    return reached, several


def duplicated_ids(program: Program) -> Iterator[tuple[Element, str]]:
    """Each element whose fixed testID is certain to be on a screen twice, and how."""
    always: dict[Part, dict[str, Element]] = {}
    for part in program.parts:
        always[part] = {}
        seen: dict[str, list[tuple[Context, Element]]] = {}
        for context, ids in _ids_in(program, part, always):
            for name, element in ids.items():
                earlier = seen.setdefault(name, [])
                twin = next((each for other, each in earlier if context.comes_with(other)), None)
                if context.in_every_row:
                    yield element, "is on every row of a list"
                elif twin is element:
                    yield element, f"is rendered more than once by {part.top.name}"
                elif twin:
                    yield element, "is also at {}:{}".format(*twin.place)
                if len(earlier) < _MOST_COMPARED:
                    earlier.append((context, element))
            if context.always and not context.loops:
                always[part] |= ids


def _ids_in(
    program: Program, part: Part, always: dict[Part, dict[str, Element]]
) -> Iterator[tuple[Context, dict[str, Element]]]:
    for element in part.elements:
        if name := element.literal("testID"):
            yield program.context(element), {name: element}
    for site, parts in program.uses.get(part, ()):
        # The caller's testID may take the place of the component's own.
        overridden = isinstance(site, Element) and ("testID" in site.attributes or site.spreads)
        ids = {
            name: element
            for each in parts
            for name, element in always.get(each, {}).items()
            if not (overridden and element.spreads)
        }
        if ids:
            yield program.context(site), ids
