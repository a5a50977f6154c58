"""The operations that Studio's pages call, each with the inputs that a page may set, by their JSON names.

The app, the profile and the device come from `squiggle studio` itself.
"""

_POPULATION = ("who", "since", "limit")

OFFERED: dict[str, tuple[str, ...]] = {
    # Live
    "up": (),
    # Flows
    "flow": ("flow",),
    "flows": ("paths",),
    # Recording
    "replay": ("recording", "at", "start", "limit"),
    "diff": ("recording", "other", "cohort", "journey"),
    # Performance
    "perf sql": ("query", "limit"),
    "perf saved": ("name", "sql", "force", "delete"),
    "perf report": ("run", "limit"),
    # Product
    "product overview": ("who", "since"),
    "product screens": _POPULATION,
    "product friction": _POPULATION,
    "product retention": (*_POPULATION, "by"),
    "product funnel list": (),
    "product funnel run": ("who", "since", "name"),
}
