"""Writing a table so that a failure loses nothing and an unfinished file never looks complete.

Rows go to `NAME.KEY.partial`, where KEY stands for the request. A journal beside it says how much of
it is safely on disk. The table gets its own name in one atomic step, when it is complete.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TextIO

from pacverify.core.errors import InputError

_CHECKPOINT_SECONDS = 1.0


class Written(NamedTuple):
    rows: int = 0
    unsettled: int = 0
    size: int = 0  # in bytes
    checksum: int = 0

    def after(self, data: bytes, rows: int, unsettled: int) -> Written:
        checksum = zlib.crc32(data, self.checksum)
        return Written(self.rows + rows, self.unsettled + unsettled, self.size + len(data), checksum)


class Stream:
    """A table written straight to an open file, which cannot be resumed."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.written = Written()

    def append(self, text: str, rows: int, unsettled: int) -> None:
        self._file.write(text)
        self.written = self.written.after(text.encode(), rows, unsettled)

    def finish(self, foot: str) -> None:
        self._file.write(foot)
        self._file.flush()


class Draft:
    """A table on its way to `target`. Entering it takes up what an earlier run of the same request left."""

    def __init__(self, target: Path, key: str) -> None:
        self._name = str(target)
        self._target = target.resolve()  # write through a link
        stem = f"{self._target.name[:60]}.{key}"
        self._partial = self._target.with_name(f"{stem}.partial")
        self._journal = self._target.with_name(f"{stem}.journal")
        self._new_journal = self._target.with_name(f"{stem}.journal-new")
        self._saved = self.written = Written()
        self._saved_at = time.monotonic()

    def __enter__(self) -> Draft:
        try:
            self._file = self._partial.open("a+b", buffering=0)
        except OSError as error:
            raise self._failure(error) from None
        if not self._claim():
            self._file.close()
            raise InputError(f"{self._name}: another run is making this table")
        self._saved = self.written = self._recover()
        self._file.truncate(self.written.size)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if self._file.closed:
            return
        hopeless = isinstance(error, InputError)  # the same request would fail again
        if self.written.rows and not hopeless:
            with suppress(OSError):
                self._checkpoint()
        self._file.close()
        if not self._saved.rows:
            self._clear()
        elif error:
            advice = "" if hopeless else "; the same command resumes from there"
            error.add_note(f"{self._saved.rows:,} rows are kept in {self._partial.name}{advice}")

    def append(self, text: str, rows: int, unsettled: int) -> None:
        data = text.encode()
        try:
            self._write(data)
            self.written = self.written.after(data, rows, unsettled)
            if time.monotonic() - self._saved_at >= _CHECKPOINT_SECONDS:
                self._checkpoint()
        except OSError as error:
            raise self._failure(error) from None

    def finish(self, foot: str) -> None:
        try:
            self._write(foot.encode())  # never journalled, so never written twice
            os.fsync(self._file.fileno())
            if self._target.exists():
                shutil.copymode(self._target, self._partial)
            if sys.platform == "win32":
                self._file.close()  # an open file cannot be renamed there
            self._partial.replace(self._target)
        except OSError as error:
            raise self._failure(error) from None
        self._file.close()
        self._clear()

    def _claim(self) -> bool:
        """Lock the partial file. Unlike flock, this lock is not inherited by workers."""
        if sys.platform != "win32":
            try:
                os.lockf(self._file.fileno(), os.F_TLOCK, 0)
            except (BlockingIOError, PermissionError):
                return False
            except OSError:
                pass  # a file system without locks
        # Another run may have just finished, and made the file that we opened its table.
        return self._partial.exists() and os.path.samestat(
            os.fstat(self._file.fileno()), self._partial.stat()
        )

    def _write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            rest = rest[self._file.write(rest) :]

    def _recover(self) -> Written:
        """What the journal vouches for, if the file still starts with those bytes; otherwise nothing."""
        try:
            saved = Written(*map(int, json.loads(self._journal.read_text())))
        except (OSError, ValueError, TypeError):
            return Written()
        self._file.seek(0)
        found = Written(saved.rows, saved.unsettled)
        while found.size < saved.size and (data := self._file.read(min(1 << 20, saved.size - found.size))):
            found = found.after(data, 0, 0)
        return saved if found == saved else Written()

    def _checkpoint(self) -> None:
        os.fsync(self._file.fileno())
        with self._new_journal.open("w") as journal:
            json.dump(self.written, journal)
            journal.flush()
            os.fsync(journal.fileno())
        self._new_journal.replace(self._journal)
        self._saved, self._saved_at = self.written, time.monotonic()

    def _clear(self) -> None:
        for path in (self._partial, self._journal, self._new_journal):
            path.unlink(missing_ok=True)

    def _failure(self, error: OSError) -> OSError:
        return OSError(error.errno, f"cannot be written: {error.strerror}", self._name)
