"""The traps that only a native app has. Their screens are in screens/."""
# ruff: noqa: E501

from traps.table import ABSENT, SLOW, Trap, sees

TYPE = "type: { into: { id: message }, text: Hello }"

NATIVE_TRAPS = [
    Trap("keyboard over a tab", "keyboard-cover", [TYPE, "tap: { id: tab }"], "keyboard", ("count: 0",)),
    Trap("keyboard put away", "keyboard-cover", [TYPE, "hideKeyboard", "tap: { id: tab }"], None, ("count: 1",)),
    Trap("tap that only closes the keyboard", "native-responders", [TYPE, "tap: { id: send }"], "touch", ("sent: 0",)),
    Trap("captured by an ancestor", "native-responders", ["tap: { id: captured }"], "touch", ("captured: 0",)),
    Trap("page sheet", "native-sheet", ["tap: { id: open }", "tap: Confirm"], None, ("count: 1", "wrong: 0")),
    Trap("back from a page sheet", "native-sheet", ["tap: { id: open }", sees("Confirm"), "back", "assert: { notVisible: Confirm, visible: { id: open } }"]),
    Trap("native header", "native-header", [sees("Native title"), "tap: { id: edit }", "tap: { id: add }"], None, ("edits: 1", "count: 1")),
    Trap("Reanimated opacity", "native-styles", ["assert: { visible: Leaving, notVisible: Arriving }", "tap: { id: fade }", "assert: { visible: Arriving, notVisible: Leaving }"]),
    Trap("after a Reanimated fade", "native-styles", ["tap: { id: fade }", "assert: { notVisible: After the fade }"], "it is visible", config=SLOW),
    Trap("setNativeProps", "native-styles", [sees("Written"), "tap: { id: hide }", "assert: { notVisible: Written }"]),
    Trap("cleared by ref", "native-styles", ["type: { into: { id: draft }, text: old }", "tap: { id: clear }", ABSENT, "assert: { visible: { value: old } }"], "nothing on the screen"),
    Trap("LogBox toasts", "native-toast", ["tap: { id: complain }", ABSENT, "tap: { id: low }"], None, ("count: 1",)),
    Trap("inverted list", "native-inverted", ["scrollUntilVisible: { target: { id: row-60 }, in: { id: list } }", "tap: { id: row-60 }"], None, ("pressed: 60",)),
]  # fmt: skip
