"""How a stand-in reads a call and refuses one."""

import argparse
from dataclasses import dataclass


@dataclass
class Answer:
    stdout: str = ""
    stderr: str = ""
    status: int = 0
    video: str = ""


class Failure(Exception):
    """An error that the real tool gives for a well-formed call."""

    def __init__(self, status, text):
        super().__init__(text)
        self.answer = Answer(stderr=text + "\n", status=status)


class Rejected(Exception):
    """A call that the real tool would not accept, or that is not modelled. It fails the test."""


class Grammar(argparse.ArgumentParser):
    def __init__(self, **options):
        super().__init__(**{"add_help": False, "allow_abbrev": False, **options})

    def error(self, message):
        raise Rejected(message)


def parse(words, *arguments):
    """Each argument is a name, or a name with argparse's options."""
    grammar = Grammar()
    for argument in arguments:
        name, options = (argument, {}) if isinstance(argument, str) else argument
        grammar.add_argument(name, **options)
    return grammar.parse_args(words)


def switch(name):
    return name, {"action": "store_true"}


def one_of(name, choices):
    return name, {"choices": choices.split()}


def required(name, kind=str):
    return name, {"type": kind, "required": True}
