"""The bounds that keep a Python function finite on a device."""

from typing import NamedTuple

from cladist._arguments import whole
from cladist._errors import ArgumentError

MAX_TURNS = 1_000_000
MAX_LENGTH = 1024


class Limits(NamedTuple):
    max_turns: int
    max_length: int

    @staticmethod
    def checked(max_turns: object, max_length: object) -> "Limits":
        limits = Limits(whole(max_turns, "max_turns"), whole(max_length, "max_length"))
        if limits.max_turns < 1 or not 1 <= limits.max_length < 2**30:
            raise ArgumentError("max_turns must be at least 1, and max_length from 1 to 2**30 - 1")
        return limits
