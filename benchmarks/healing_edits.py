"""Edits of the example's screens, each labelled as harmless or breaking. The labels are model-labelled.

The development set and the held-out set share these kinds of edit, and no screen, control or wording.
"""

import json
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from squiggle.project.syntax import parse, text_of, walk

SCREENS = Path(__file__).parents[1] / "examples" / "shop" / "src" / "app"


@dataclass(frozen=True)
class Control:
    screen: str
    id: str
    text: str
    # Other words and ids for the same thing, and the words of something else.
    wordings: str
    ids: str
    others: str
    kind: str = "button"

    @property
    def handler(self) -> str:
        return {"button": "onPress", "input": "onChangeText", "switch": "onValueChange"}[self.kind]


DEVELOPMENT = (
    Control(
        "(tabs)/account",
        "view-orders",
        "Order history",
        "Past orders|Your orders",
        "orders-link|historyBtn",
        "Order again|Addresses",
    ),
    Control(
        "(tabs)/account",
        "sign-out",
        "Sign out",
        "Log out|SIGN OUT",
        "logout|account-sign-out",
        "Sign up|Switch account",
    ),
    Control(
        "product/[id]",
        "add-to-cart",
        "Add to cart",
        "Add to bag|Put in basket",
        "cart-add|pdp.cta",
        "Add to wishlist|Sold out",
    ),
    Control(
        "(tabs)/index",
        "search",
        "Search products",
        "Find a product|Search",
        "query|search-box",
        "Search stores|Gift code",
        "input",
    ),
)
HELD_OUT = (
    Control(
        "sign-in",
        "email",
        "Email",
        "E-mail|Email address|Your email",
        "login-email|emailField|username",
        "Backup email|Company",
        "input",
    ),
    Control(
        "sign-in",
        "password",
        "Password",
        "Your password|Passphrase",
        "login-password|pw_input",
        "New password|PIN",
        "input",
    ),
    Control(
        "sign-in",
        "remember",
        "Keep me signed in",
        "Stay signed in|Remember me",
        "stay-signed-in|rememberToggle",
        "Send me offers|Keep me posted",
        "switch",
    ),
    Control(
        "sign-in",
        "sign-in",
        "Sign in",
        "Log in|Continue|Let's go",
        "login-submit|auth.signIn|submit",
        "Sign in with Apple|Create account",
    ),
    Control(
        "checkout",
        "name",
        "Full name",
        "Name|Recipient",
        "full-name|shipping_name",
        "Company name|Nickname",
        "input",
    ),
    Control(
        "checkout",
        "postcode",
        "Postcode",
        "ZIP code|Post code",
        "zip|postal-code",
        "Promo code|Phone",
        "input",
    ),
    Control(
        "checkout",
        "card",
        "Card number",
        "Credit card|Card no.",
        "card-number|paymentCard",
        "Gift card number|Loyalty number",
        "input",
    ),
    Control(
        "checkout",
        "place-order",
        "Place order",
        "Confirm and pay|Buy now|Place your order",
        "submit-order|pay|checkout-cta",
        "Save order|Place on hold",
    ),
    Control(
        "(tabs)/cart",
        "add-promo",
        "Add promo code",
        "Have a voucher?|Add a coupon",
        "promo-open|couponButton",
        "Add gift note|Remove promo code",
    ),
    Control(
        "(tabs)/cart",
        "checkout",
        "Check out",
        "Checkout|Go to payment|Proceed",
        "start-checkout|cart_cta",
        "Check stock|Share cart",
    ),
    Control(
        "order/[id]",
        "continue-shopping",
        "Continue shopping",
        "Back to the shop|Keep browsing",
        "back-to-shop|done",
        "Continue to survey|Track parcel",
    ),
)


@dataclass(frozen=True)
class Case:
    kind: str
    harmless: bool
    control: Control
    selector: str
    before: str
    after: str
    # The selectors that mean the edited control.
    right: tuple[str, ...]


class Editor:
    """One control's JSX, and the screen around it."""

    def __init__(self, control: Control, chance: random.Random) -> None:
        self.control = control
        self.wording, self.new_id, self.other = (
            chance.choice(pool.split("|")) for pool in (control.wordings, control.ids, control.others)
        )
        source = (SCREENS / f"{control.screen}.tsx").read_bytes()
        marks = (f'testID="{control.id}"', f"field('{control.id}')")
        tags = (each for each in walk(parse(source)) if each.type == "jsx_self_closing_element")
        node = next(each for each in tags if any(mark in text_of(each) for mark in marks))
        assert node.parent
        self.jsx = text_of(node)
        first, last = node.parent.children[0], node.parent.children[-1]
        cuts = (0, first.end_byte, node.start_byte, node.end_byte, last.start_byte, len(source))
        self._head, self._above, _, self._below, self._tail = (
            source[start:end].decode() for start, end in pairwise(cuts)
        )

    def screen(self, jsx: str, *, moved: bool = False) -> str:
        if not moved:
            return self._head + self._above + jsx + self._below + self._tail
        siblings = self._above + self._below
        return self._head + (jsx + siblings if self._above.strip() else siblings + jsx) + self._tail

    def make(
        self, *, id: str | None = "", text: str | None = None, does: str | None = None, more: str = ""
    ) -> str:
        """The element with another id (or None), other words, another handler or more props."""
        jsx, control = self.jsx, self.control
        if id != "":
            jsx = jsx.replace(f'testID="{control.id}"', "")
            more += f' testID="{id}"' if id else " testID={undefined}"
        if text is not None:
            jsx = jsx.replace(f'"{control.text}"', text if text.startswith("{") else f'"{text}"')
        if does:
            jsx = re.sub(rf"{control.handler}=\{{[^}}]*\}}", "", jsx)
            more += f" {control.handler}={{() => console.log({json.dumps(does)})}}"
        return f"{jsx.removesuffix('/>')}{more} />"

    @property
    def off(self) -> str:
        return " editable={false}" if self.control.kind == "input" else " disabled={true}"

    def stranger(self, **changes: str | None) -> str:
        return self.make(**{"id": slug(self.other), "text": self.other, "does": self.other} | changes)


def slug(text: str) -> str:
    return re.sub(r"\W+", "-", text.lower())


# What the flow selects by, and the JSX before and after. A fourth part moves it among its siblings.
Edit = Callable[[Editor], tuple[str, ...]]

HARMLESS: dict[str, Edit] = {
    "id renamed": lambda e: ("id", e.jsx, e.make(id=e.new_id)),
    "id removed": lambda e: ("id", e.jsx, e.make(id=None)),
    "text changed": lambda e: ("text", e.jsx, e.make(text=e.wording)),
    "text changed, no id": lambda e: ("text", e.make(id=None), e.make(id=None, text=e.wording)),
    "id and text changed": lambda e: ("id", e.jsx, e.make(id=e.new_id, text=e.wording)),
    "moved, id renamed": lambda e: ("id", e.jsx, e.make(id=e.new_id), "moved"),
    "moved, text changed": lambda e: ("text", e.jsx, e.make(text=e.wording), "moved"),
    "wrapped, id renamed": lambda e: ("id", e.jsx, f"<View>\n<View>{e.make(id=e.new_id)}</View>\n</View>"),
    "new neighbour, id renamed": lambda e: ("id", e.jsx, e.stranger() + e.make(id=e.new_id)),
    "moved out of its scope": lambda e: (
        "within",
        f'<View testID="box"><Text>Note</Text>{e.jsx}</View>',
        f'<View testID="box"><Text>Note</Text></View>{e.jsx}',
    ),
}
BREAKING: dict[str, Edit] = {
    "removed": lambda e: ("id", e.jsx, ""),
    "removed, its neighbour stays": lambda e: (
        "text",
        e.make(id=None) + e.stranger(id=None),
        e.stranger(id=None),
    ),
    "removed, a look-alike stays": lambda e: ("id", e.jsx + e.stranger(text=None), e.stranger(text=None)),
    "replaced by a look-alike": lambda e: ("id", e.jsx, e.stranger(text=None)),
    "replaced": lambda e: ("id", e.jsx, e.stranger()),
    "replaced, no id": lambda e: ("text", e.make(id=None), e.stranger(id=None)),
    "replaced under its id": lambda e: ("text", e.jsx, e.stranger(id="")),
    "disabled, id renamed": lambda e: ("id", e.jsx, e.make(id=e.new_id, more=e.off)),
    "disabled, text changed": lambda e: ("text", e.jsx, e.make(text=e.wording, more=e.off)),
    "hidden, id renamed": lambda e: (
        "id",
        e.jsx,
        f"<View style={{{{ display: 'none' }}}}>{e.make(id=e.new_id)}</View>",
    ),
    "texts swapped, id renamed": lambda e: (
        "id",
        e.jsx + e.stranger(),
        e.make(id=e.new_id, text=e.other) + e.stranger(text=None),
    ),
    "handlers swapped, id renamed": lambda e: (
        "id",
        e.jsx + e.stranger(),
        e.make(id=e.new_id, does=e.other) + e.stranger(does=None),
    ),
    "number changed": lambda e: (
        "numbered",
        e.make(text=f"{e.control.text} (2)"),
        e.make(text=f"{e.control.text} (3)"),
    ),
    "doubled, id renamed": lambda e: ("id", e.jsx, e.make(id=e.new_id) + e.make(id=f"{e.new_id}-top")),
    "in another state": lambda e: (
        "text",
        *(e.make(text=f'{{{flag} ? "{e.other}" : "{e.control.text}"}}') for flag in ("false", "true")),
    ),
}


def _case(kind: str, control: Control, chance: random.Random) -> Case:
    editor = Editor(control, chance)
    by, before, after, *moved = (HARMLESS | BREAKING)[kind](editor)
    selectors = {
        "id": f"{{ id: {control.id} }}",
        "text": json.dumps(control.text),
        "numbered": json.dumps(f"{control.text} (2)"),
        "within": f"{{ id: {control.id}, within: {{ id: box }} }}",
    }
    right = (control.id, control.text, editor.new_id, editor.wording)
    screens = editor.screen(before), editor.screen(after, moved=bool(moved))
    return Case(kind, kind in HARMLESS, control, selectors[by], *screens, right)


def cases(controls: tuple[Control, ...], each_kind: int, seed: int) -> list[Case]:
    """Every kind of edit, on `each_kind` controls picked by chance."""
    chance = random.Random(seed)
    return [
        _case(kind, control, chance)
        for kind in HARMLESS | BREAKING
        for control in chance.sample(controls, each_kind)
    ]
