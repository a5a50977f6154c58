"""The values of --env."""

from squiggle.model.errors import SquiggleError


def variables(pairs: list[str]) -> dict[str, str]:
    for position, pair in enumerate(pairs, 1):
        # The text is not quoted back: it may be a secret that lost its name.
        if "=" not in pair[1:]:
            raise SquiggleError(
                f"--env number {position} is not NAME=VALUE.", "Write it as --env NAME=VALUE."
            )
    return {name: value for name, _, value in (pair.partition("=") for pair in pairs)}
