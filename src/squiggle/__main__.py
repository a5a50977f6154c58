"""`python -m squiggle`."""

from squiggle.cli.main import main

main()
