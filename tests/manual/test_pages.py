"""What can be checked of the manual without running anything."""

import re
import runpy

import click
import pytest
from manual.pages import PAGES, arguments, command_lines, mentions, prose

from squiggle.cli.tree import command_tree
from squiggle.ops.catalogue import operations
from support.apps import ROOT

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def parse(monkeypatch):
    """The real command line, up to the point where it would run an operation. Gives that one's name."""
    monkeypatch.setattr("squiggle.cli.invoke.invoke", lambda operation, *_: operation.name)

    def parsed(line):
        tree = command_tree(operations())
        try:
            with tree.make_context("squiggle", arguments(line), obj={}) as context:
                return tree.invoke(context)
        except click.exceptions.Exit:
            return None

    return parsed


def test_every_line_parses_and_every_command_has_one(parse):
    shown, faults = set(), {}
    for line in command_lines():
        try:
            shown.add(parse(line))
        except click.UsageError as fault:
            faults[line] = fault.format_message()
    assert faults == {}
    assert shown >= operations().keys()


@each_page
def test_commands_named_in_passing_exist(page, parse):
    faults = {}
    for mention in mentions(page):
        try:
            parse(mention)
        except click.UsageError as fault:
            # A sentence may leave out an argument or a value, or name a whole family.
            if not re.search("^Missing |^Name a command|requires an argument", fault.format_message()):
                faults[mention] = fault.format_message()
    assert faults == {}


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_lists_every_page():
    table = prose(PAGES[0]).partition("## Manual")[2]
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in table] == []


def test_llms_txt_is_fresh():
    generator = runpy.run_path(str(ROOT / "scripts/generate_llms.py"))
    stale = generator["PAGE"].read_text(encoding="utf-8") != generator["page"]()
    assert not stale, "run `make generate`"
