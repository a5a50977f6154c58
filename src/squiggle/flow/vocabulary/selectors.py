"""The keys of a selector."""

from squiggle.flow.kinds import ANY_TEXT, COUNT, FLAG, TEXT, Pattern
from squiggle.flow.shapes import Key, Named, Placed
from squiggle.model.steps import Selector

SELECTOR = Named("selector")

_CRITERIA = [
    Key("id", TEXT, "The testID."),
    Key("text", TEXT, "The whole text, accessibility label or placeholder."),
    Key("contains", TEXT, "A part of that text."),
    Key("matches", Pattern(), "A regular expression over that text."),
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
]

SELECTOR_KEYS = SELECTOR.kind = Placed(
    Selector,
    [*_CRITERIA, Key("index", COUNT, "The position among the matches in reading order, from 0.")],
    shorthand="text",
    needs=tuple(key.name for key in _CRITERIA),
)
