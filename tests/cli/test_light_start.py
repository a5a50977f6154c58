"""A command loads what it needs, and no more."""

import subprocess
import sys

from squiggle.ops.catalogue import operations, operations_under

LOADED = """
import sys
from squiggle.cli.main import run
run(sys.argv[1:])
print(*sys.modules, file=sys.stderr)
"""


def test_a_word_finds_every_command_under_it():
    words = sorted({name.split()[0] for name in operations()})
    assert {name: each for word in words for name, each in operations_under(word).items()} == operations()


def test_a_command_imports_no_other_family():
    command = [sys.executable, "-c", LOADED, "--no-color", "explain", "5"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert {name for name in loaded if name.startswith("squiggle.ops.catalogue.")} == {
        "squiggle.ops.catalogue.reference"
    }
