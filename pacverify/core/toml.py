"""TOML, for audit specs and files of claims."""

import re
import tomllib
from collections.abc import Callable
from typing import Any

from pacverify.core.errors import InputError

MAX_KEY_PARTS = 32

# The library's time and memory grow as the square of a dotted key's length.
_DEEP_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_KEY_PARTS}}}"""
)


def parse_toml(text: str, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    """Raises InputError, with the line where it is known.

    >>> parse_toml("a." * 40 + "b = 1")
    Traceback (most recent call last):
    pacverify.core.errors.InputError: line 1: a key may have at most 32 dotted parts
    """
    if deep := _DEEP_KEY.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise InputError(f"line {line}: a key may have at most {MAX_KEY_PARTS} dotted parts")
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except RecursionError:
        raise InputError("too deeply nested") from None
    except ValueError as error:
        raise InputError(f"not valid TOML: {error}") from None
