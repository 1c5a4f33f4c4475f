"""The characters that stand in a masked document for what was taken out of it."""

import re

NOTHING = "\u200b"  # a character that is not there for the reader
OPAQUE = "\ufffc"  # a character of something that the reader sees and we do not read
DISPLAY = "\u2063"  # opens a formula that runs to the end of its line

_LINE = re.compile(r"[^\n]+")


def filled(text: str, filler: str) -> str:
    """As many fillers as the text has characters, on the same lines."""
    return _LINE.sub(lambda line: filler * len(line[0]), text)
