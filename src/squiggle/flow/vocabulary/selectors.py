"""The keys of a selector."""

from squiggle.flow.kinds import ANY_TEXT, FLAG, TEXT, Choice, ListOf, Number, Pattern
from squiggle.flow.shapes import Key, Named, Placed
from squiggle.model.steps import Selector

SELECTOR = Named("selector")

_CRITERIA = [
    Key("id", TEXT, "The testID."),
    Key("text", TEXT, "The whole text, accessibility label or placeholder."),
    Key("contains", TEXT, "A part of that text."),
    Key("matches", Pattern(), "A regular expression over that text."),
    Key("like", TEXT, "A case-blind regular expression, or plain text, for the whole text or value."),
    Key("idLike", TEXT, "The same for the testID."),
    Key("label", TEXT, "The accessibility label."),
    Key("placeholder", TEXT, "An input's placeholder."),
    Key("value", ANY_TEXT, "An input's value."),
    Key("role", TEXT, "The accessibility role."),
    Key("component", TEXT, "The React component's name."),
    Key("enabled", FLAG, "Whether its control is enabled."),
    Key("checked", FLAG, "Whether its control is checked."),
    Key("selected", FLAG, "Whether its control is selected."),
    Key("focused", FLAG, "Whether its control has the focus."),
    Key("within", SELECTOR, "Look only inside this."),
    Key("below", SELECTOR, "Its top edge is lower than this one's."),
    Key("above", SELECTOR, "Its top edge is higher than this one's."),
    Key("leftOf", SELECTOR, "Its left edge is left of this one's."),
    Key("rightOf", SELECTOR, "Its left edge is right of this one's."),
    Key("hasChild", SELECTOR, "A child matches this."),
    Key("has", ListOf(SELECTOR, may_be_empty=False), "Each of these matches something inside it."),
    Key("width", Number(), "Its width in points."),
    Key("height", Number(), "Its height in points."),
    Key("traits", ListOf(Choice("text", "long-text", "square"), may_be_empty=False), "What it is like."),
]

SELECTOR_KEYS = SELECTOR.kind = Placed(
    Selector,
    [
        *_CRITERIA,
        Key("tolerance", Number(), "By how much `width` and `height` may be off."),
        Key("index", Number(None, whole=True), "The position in reading order, from 0. -1 is the last."),
        Key("first", FLAG, "Take the first of several matches, controls before text."),
    ],
    shorthand="text",
    needs=tuple(key.name for key in _CRITERIA),
)
