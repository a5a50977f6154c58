"""What a task's end state must be: on the shop's server, and in the app."""

from collections.abc import Iterator
from typing import Any

import msgspec

from squiggle.agent.benchmark.suite import EndState, Ledger


def ledger_fault(expected: EndState, ledger: Ledger) -> str | None:
    """The server's own account, which a mock inside the app cannot forge."""
    if len(ledger.orders) != len(expected.orders):
        return f"orders placed: {len(ledger.orders)}, not {len(expected.orders)}"
    for placed, wanted in zip(ledger.orders, expected.orders, strict=True):
        for name, value in msgspec.to_builtins(placed).items():
            if value != (right := msgspec.to_builtins(wanted)[name]):
                return f"the order's `{name}` is {_shown(value)}, not {_shown(right)}"
    if expected.sign_ins not in (None, ledger.sign_ins):
        return f"new sign-ins: {ledger.sign_ins}, not {expected.sign_ins}"
    if ledger.declined < expected.declined:
        return "the card that was to be tried first was not tried"
    return None


def app_checks(expected: EndState) -> list[Any]:
    """Steps that only read. Each assert is judged once, on the settled app."""
    asserts = ({"assert": check, "title": title, "timeoutMs": 1} for title, check in _checks(expected))
    return ["settle", *asserts]


def _checks(expected: EndState) -> Iterator[tuple[str, dict[str, Any]]]:
    yield "Ada must be signed in", _store("session", "user.email", equals="ada@example.com")
    if expected.route:
        yield f"the screen must be {expected.route}", {"route": expected.route}
    if expected.cart != "any":
        for name, quantity in expected.cart.items():
            line = {"name": name, "quantity": quantity}
            yield f"the cart must hold {quantity} × {name}", _store("cart", "items", contains=line)
        yield "the cart must hold nothing else", _store("cart", "items.length", equals=len(expected.cart))
    if expected.promo:
        yield f"{expected.promo} must be applied", _store("cart", "promo.code", equals=expected.promo)
    else:
        yield "no promo code may be applied", _store("cart", "promo", equals="null")


def _store(name: str, path: str, **comparison: Any) -> dict[str, Any]:
    return {"store": {"name": name, "path": path, **comparison}}


def _shown(value: object) -> str:
    return msgspec.json.encode(value).decode()
