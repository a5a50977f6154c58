"""Permission names, as flows write them."""

from collections.abc import Iterable, Mapping

from squiggle.devices.base import Grant
from squiggle.model.errors import SquiggleError


def expand(grants: Mapping[str, Grant], known: Mapping[str, Iterable[str]], device: str) -> dict[str, Grant]:
    """The grant for each of the platform's own names. A named permission overrules `all`."""
    named = {name.lower(): grant for name, grant in grants.items()}
    if unknown := sorted(named.keys() - known.keys() - {"all"}):
        raise SquiggleError(
            f"{device} cannot set the permission {unknown[0]!r}.",
            f"It can set {', '.join(known)}. For another, tap the answer in the system's alert.",
            code="E_UNSUPPORTED",
        )
    rest = named.pop("all", None)
    settled = {each: rest for group in known.values() for each in group} if rest else {}
    return settled | {each: grant for name, grant in named.items() for each in known[name]}
