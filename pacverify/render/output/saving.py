"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from pacverify.core.errors import InputError
from pacverify.core.files import FilePath


def replace_file(path: FilePath, data: bytes) -> None:
    """A failure, such as a full disk, leaves the old file as it was."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".pacverify-{secrets.token_hex(8)}")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            target.write_bytes(data)  # a pipe or a device is written to; a folder or a locked file refuses
            return
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
