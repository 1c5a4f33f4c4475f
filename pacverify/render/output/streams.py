"""Standard output and error, as every command writes to them.

A CI runner obeys a line that starts with `::`, and `##[` or `##vso[` anywhere in a line. A heading or a
file name can hold those, so their last character is spelt out here, on its way out. The escape is JSON's,
so a JSON report keeps its values.
"""

from __future__ import annotations

import errno
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

_COMMAND = re.compile(r"([\r\n][^\S\r\n]*:):|(##(?:vso|teamcity)?)\[", re.IGNORECASE)
_OPEN_END = re.compile(r"#[#a-z]{0,9}\Z", re.IGNORECASE)


def _spelt_out(match: re.Match[str]) -> str:
    return f"{match[0][:-1]}\\u{ord(match[0][-1]):04x}"


class _Guarded(io.TextIOBase):
    def __init__(self, stream: TextIO | None, *, needed: bool) -> None:
        self.stream, self._needed = stream, needed
        self._written = "\n"  # the end of what was written, if a command may start in it

    def write(self, text: str) -> int:
        whole = self._written + text
        suspect = "::" in whole or "##" in whole
        self.pass_on(_COMMAND.sub(_spelt_out, whole)[len(self._written) :] if suspect else text)
        start = max(whole.rfind("\n"), whole.rfind("\r"))
        if start >= 0 and (line := whole[start:].lstrip()) in ("", ":"):
            self._written = "\n" + line
        else:
            self._written = end[0] if (end := _OPEN_END.search(whole[-10:])) else ""
        return len(text)

    def pass_on(self, text: str) -> None:
        with self._failing():
            if self.stream is not None:
                self.stream.write(text)
            elif text:
                raise OSError(errno.EBADF, "it is closed")

    def flush(self) -> None:
        with self._failing():
            if self.stream is not None and not self.stream.closed:
                self.stream.flush()

    @contextmanager
    def _failing(self) -> Iterator[None]:
        """A result that is lost is an error. A message that is lost changes no exit status."""
        try:
            yield
        except OSError as error:
            if self._needed:
                raise OSError(
                    error.errno, f"cannot be written: {error.strerror}", "standard output"
                ) from None

    def close(self) -> None:
        """The stream is not ours to close."""

    def isatty(self) -> bool:
        return self.stream is not None and self.stream.isatty()

    def fileno(self) -> int:
        return super().fileno() if self.stream is None else self.stream.fileno()

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return getattr(self.stream, "encoding", None) or "utf-8"


@contextmanager
def guarded_streams() -> Iterator[None]:
    out: Any = _Guarded(sys.stdout, needed=True)
    err: Any = _Guarded(sys.stderr, needed=False)
    with redirect_stdout(out), redirect_stderr(err):
        try:
            yield
        finally:
            with suppress(OSError):
                out.flush()


def write_annotations(text: str) -> None:
    """The one way past the guard, for commands to the runner that we have escaped ourselves."""
    (sys.stdout.pass_on if isinstance(sys.stdout, _Guarded) else sys.stdout.write)(text)
