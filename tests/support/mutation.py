"""Seeded ways to damage valid input."""

import copy
import itertools
import os
import random
import time

ODD_VALUES = (
    *(None, True, False, 0, 1, -1, 2, 0.5, -0.5, 255, 2**31, 2**63, -(2**63) - 1, 10**30, 1e308, -1e308),
    *(
        "",
        " ",
        "0",
        "-1",
        "1e999",
        "nan",
        "x",
        "__proto__",
        "\0",
        "\x1b[2J",
        "[/red]",
        "\u202e",
        "😀",
        "9" * 400,
    ),
    *([], [[]], [0], [None], ["x"], {}, {"": ""}, {"x": None}),
)
ODD_TEXTS = (
    *(*"\n\t :-,[]{}'\"#&*!|>%@`?\\/.", "\r", "\0", "\ufeff", "\u2028", "\x85", "😀", "---\n", "...\n", "- "),
    *("${", "${A}", "${1 +}", "&a ", "*a", "<<: *a", "!!binary ", "!!set ", "null", "~", "true", "[]", "{}"),
    *(".inf", ".nan", "-1", "0", "1e999", "9" * 400, "²", "٣", "50%", "(", "(?P<", "\\ud800", "/*", "//"),
)


def attempts(least):
    """A generator for each try: `least` fixed ones, or fresh ones for SQUIGGLE_FUZZ_SECONDS."""
    seconds = float(os.environ.get("SQUIGGLE_FUZZ_SECONDS", 0))
    ends = time.monotonic() + seconds
    for seed in itertools.count(int(time.time()) * 10**6) if seconds else range(least):
        if seconds and time.monotonic() > ends:
            return
        yield random.Random(seed)


def damaged_text(text, dice):
    for _ in range(dice.choice((1, 1, 2, 4))):
        words = text.split(" ")
        at, other = dice.randint(0, len(text)), dice.randint(0, len(text))
        match dice.randrange(6):
            case 0:
                text = text[:at] + dice.choice(ODD_TEXTS) + text[at:]
            case 1:
                text = text[:at] + text[at + dice.randint(1, 12) :]
            case 2:
                text = text[:at] + text[other : other + dice.randint(1, 60)] + text[at:]
            case 3:
                text = text[:at] + dice.choice(ODD_TEXTS) + "\n" + text[at:].partition("\n")[2]
            case kind:
                place = dice.randrange(len(words))
                new = dice.choice(ODD_TEXTS if kind == 4 else words)
                words[place] = new + "".join(words[place].partition("\n")[1:])
                text = " ".join(words)
    return text


def damaged_bytes(data, dice):
    at = dice.randint(0, len(data))
    return data[:at] + dice.randbytes(dice.randrange(3)) + data[at + dice.choice((0, 1, 8, len(data))) :]


def damaged_value(value, dice):
    """JSON with one place changed. Most changes keep the type, so as to get past the decoder."""
    if not isinstance(value, dict | list) or not value or dice.random() < 0.05:
        alike = [each for each in ODD_VALUES if type(each) is type(value)]
        return copy.deepcopy(dice.choice(alike if dice.random() < 0.7 else ODD_VALUES))
    value = copy.copy(value)
    keys = list(value) if isinstance(value, dict) else range(len(value))
    key = dice.choice(keys)
    match dice.randrange(10):
        case 0:
            del value[key]
        case 1:
            value[key] = value[dice.choice(keys)]
        case _:
            value[key] = damaged_value(value[key], dice)
    return value
