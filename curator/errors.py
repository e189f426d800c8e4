"""What goes wrong, in words for the owner."""

from typing import NamedTuple


class CuratorError(Exception):
    """Stops the command. The message names the cause and, where there is one, the remedy."""


class Problem(NamedTuple):
    """A file that could not be read in full. The rest of the work goes on."""

    file: str
    message: str
