"""Answers a shell's request to complete a word. Someone is waiting at the prompt, so it loads little."""

import os
import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from squiggle.cli.parameters import Parameter, own_parameters
from squiggle.cli.shared import shared_parameters
from squiggle.model.errors import SquiggleError
from squiggle.ops.catalogue import operations

# Each word with its description.
Offers = dict[str, str]


def answer(shell: str, words: list[str]) -> str:
    """zsh and fish give the words up to the cursor. bash gives the line, and the part to replace."""
    if shell == "bash":
        return "\n".join(_for_bash(*words))
    if shell == "zsh":
        escaped = {re.sub(r"[\\:]", r"\\\g<0>", word): about for word, about in offers(words).items()}
        return "\n".join(f"{word}:{about}" if about else word for word, about in escaped.items())
    return "\n".join(f"{word}\t{about}" for word, about in offers(words).items())


def offers(words: list[str]) -> Offers:
    """What the last word may become. With nothing, the shell offers files."""
    *before, typed = words
    line = _Line(before)
    flag, equals, _ = typed.partition("=")
    if line.awaited:
        found = line.values(line.awaited)
    elif equals and (option := line.option(flag)):
        found = {f"{flag}={value}": about for value, about in line.values(option).items()}
    elif typed.startswith("-"):
        found = {"--help": "Show the help."} | {
            name: each.description for each in line.parameters() for name in _flags(each)
        }
    else:
        found = line.subcommands() | line.arguments()
    # A file's name may hold what a terminal would obey.
    return {word: about for word, about in found.items() if word.startswith(typed) and word.isprintable()}


class _Line:
    """What the finished words say."""

    def __init__(self, words: list[str]) -> None:
        self.command: list[str] = []
        self.positionals = 0
        self.given: dict[str, str] = {}
        # The option whose value comes next.
        self.awaited: Parameter | None = None
        for word in words:
            self._read(word)

    def _read(self, word: str) -> None:
        if self.awaited and not word.startswith("-"):
            self.given[self.awaited.name] = word
            self.awaited = self.awaited if self.awaited.variadic else None
        elif word.startswith("-"):
            flag, equals, value = word.partition("=")
            option = self.option(flag)
            self.awaited = option if option and option.type != "boolean" and not equals else None
            if option and equals:
                self.given[option.name] = value
        elif word in self.subcommands():
            self.command.append(word)
        else:
            self.positionals += 1

    def parameters(self) -> list[Parameter]:
        operation = operations().get(" ".join(self.command))
        shared = [
            each
            for each in shared_parameters()
            if each.name != "events" or (operation and operation.has_events)
        ]
        return [*(own_parameters(operation.input) if operation else ()), *shared]

    def option(self, flag: str) -> Parameter | None:
        return next((each for each in self.parameters() if flag in _flags(each)), None)

    def subcommands(self) -> Offers:
        found: Offers = {}
        depth = len(self.command)
        for name, operation in {} if self.positionals else operations().items():
            words = name.split()
            if words[:depth] == self.command and words[depth:]:
                found.setdefault(words[depth], "" if words[depth + 1 :] else operation.summary)
        return found

    def arguments(self) -> Offers:
        slots = [each for each in self.parameters() if not each.flags]
        due = slots[self.positionals :] or [each for each in slots if each.repeated]
        return self.values(due[0]) if due else {}

    def values(self, parameter: Parameter) -> Offers:
        if parameter.choices:
            return dict.fromkeys(map(str, parameter.choices), "")
        if self.command == ["explain"] and not parameter.flags:
            from squiggle.model.explanations import ERRORS

            return {code: entry.summary for code, entry in ERRORS.items()}
        found: Offers = {}
        with suppress(SquiggleError, OSError):
            for kind in _KINDS.get(
                f"{' '.join(self.command)}/{parameter.name}", _KINDS.get(parameter.name, ())
            ):
                found |= dict.fromkeys(sorted(kind(self.given)), "")
        return found


def _flags(parameter: Parameter) -> list[str]:
    return [name for flag in parameter.flags for name in flag.split("/")]


def _flows(given: dict[str, str]) -> list[str]:
    from squiggle.flow.find import flow_files
    from squiggle.project.app import load_project

    folder = load_project(Path.cwd(), given.get("appDir"), given.get("profile")).flows_dir
    return [str(path).removeprefix(f"{folder}/").rpartition(".")[0] for path in flow_files(folder)]


def _recordings(given: dict[str, str]) -> list[str]:
    from squiggle.project.app import PROJECT_DIR, find_root

    folder = find_root(Path.cwd(), given.get("appDir")) / PROJECT_DIR / "recordings"
    return [name.removesuffix(".sqrec") for name in os.listdir(folder) if name.endswith(".sqrec")]  # noqa: PTH208


# The names that a parameter takes, by its own name or by "command/name".
_KINDS: dict[str, tuple[Callable[[dict[str, str]], list[str]], ...]] = {
    **dict.fromkeys(
        ("flow", "flows/paths", "card/paths", "lint/paths", "crawl/start", "diff/journey"), (_flows,)
    ),
    **dict.fromkeys(("recording", "diff/other", "diff/cohort"), (_recordings,)),
    "run": (_recordings, _flows),
}


def _for_bash(line: str, replaced: str) -> list[str]:
    """bash breaks words at = and : too, and inserts what it is given with no quoting."""
    for quote in ("", '"', "'"):
        with suppress(ValueError):
            # The mark makes a word of an empty one, and completes a backslash.
            *words, marked = shlex.split(f"{line}_{quote}")[1:]
            kept = len(marked) - len(shlex.split(f"{quote}{replaced}_{quote}")[-1])
            return [_quoted(word[kept:], quote) for word in offers([*words, marked[:-1]])]
    return []


def _quoted(text: str, quote: str) -> str:
    if quote == "'":
        return text.replace("'", r"'\''")
    if quote:
        return re.sub(r'[\\"$`]', r"\\\g<0>", text).replace("!", r'"\!"')
    return re.sub(r"[^\w./@+,=:\-\x80-\U0010ffff]", r"\\\g<0>", text)
