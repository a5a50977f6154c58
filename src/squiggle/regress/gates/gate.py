"""How much worse each number of the app may get."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from squiggle.model.card import Card, Measure
from squiggle.model.errors import SquiggleError
from squiggle.model.gate import Compared, Outcome, Quantity

BUNDLE_FOLDER = "_expo/static/js/ios"

_OF_A_BUDGET = Fraction(1, 10)
_FLOW_MS, _OF_A_FLOW = 250, Fraction(1, 4)
_BUNDLE_BYTES, _OF_A_BUNDLE = 1024, Fraction(1, 20)


def _exact(number: float) -> Fraction:
    """As it is written, so that a number right at its limit is not over it by a rounding."""
    return Fraction(str(number))


def _compared(
    subject: str, quantity: Quantity, base: float | None, now: float | None, allowed: Fraction, *, due: bool
) -> Compared:
    """`due` says that the number should have been measured now."""
    outcome: Outcome
    if base is None or now is None:
        outcome = "new" if base is None else "lost" if due else "gone"
    else:
        worse_by = (_exact(now) - _exact(base)) * (-1 if quantity == "legibility" else 1)
        outcome = (
            "worse" if worse_by > allowed else "within" if worse_by > 0 else "better" if worse_by else "same"
        )
    leeway = None if base is None else float(allowed)
    return Compared(subject=subject, quantity=quantity, base=base, now=now, allowed=leeway, outcome=outcome)


def compare_bundles(base: int | None, now: int) -> Compared:
    allowed = max(Fraction(_BUNDLE_BYTES), _OF_A_BUNDLE * (base or 0))
    return _compared("iOS bundle", "bundleBytes", base, now, allowed, due=True)


def compare_cards(base: Card, now: Card) -> list[Compared]:
    every = (*_screens(base, now), *_legibility(base, now), *_flows(base, now))
    return [each for each in every if each.base is not None or each.now is not None]


def _screens(base: Card, now: Card) -> Iterator[Compared]:
    then, current = (
        {(screen.screen, each.metric): each for screen in card.screens for each in screen.measures}
        for card in (base, now)
    )
    for key in current | then:
        before = then[key].value if key in then else None
        measure = current.get(key) or Measure(metric=key[1], value=None)
        allowed = _OF_A_BUDGET * _exact((before or 0) if measure.limit is None else measure.limit)
        # A screen that no longer settles is worse if it had already taken too long.
        least = _compared(*key, before, measure.at_least, allowed, due=False)
        exact = _compared(*key, before, measure.value, allowed, due=measure.limit is not None)
        yield least if least.fails else exact


def _legibility(base: Card, now: Card) -> Iterator[Compared]:
    then, current = ({each.screen: each.score for each in card.legibility.screens} for card in (base, now))
    for screen in current | then:
        yield _compared(screen, "legibility", then.get(screen), current.get(screen), Fraction(0), due=False)


def _flows(base: Card, now: Card) -> Iterator[Compared]:
    then, current = ({each.file: each for each in card.flows} for card in (base, now))
    for file, flow in (then | current).items():
        before, value = (side[file].duration_ms if file in side else None for side in (then, current))
        allowed = max(Fraction(_FLOW_MS), _OF_A_FLOW * _exact(before or 0))
        yield _compared(flow.flow, "flowMs", before, value, allowed, due=file in current)


def bundle_bytes(folder: Path, flag: str) -> int:
    """Source maps are not shipped, so they do not count."""
    files = (folder / BUNDLE_FOLDER).rglob("*")
    size = sum(file.stat().st_size for file in files if file.suffix in (".js", ".hbc") and file.is_file())
    if not size:
        raise SquiggleError(
            f"{folder}, given to {flag}, holds no iOS bundle: no .js or .hbc file in {BUNDLE_FOLDER}/.",
            "Build one with `npx expo export --platform ios --output-dir DIR`, "
            "or have `react-native bundle` write into that folder.",
        )
    return size
