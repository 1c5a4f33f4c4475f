"""The folder of Coq files, and running Coq on it."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from pacverify.core.errors import InputError, shorten

SECONDS = 300.0  # for one run of Coq
MISSING = "Coq is not installed; on Debian or Ubuntu: apt install coq libcoq-coquelicot libcoq-interval"
# The axioms of Coq's classical real numbers, and the primitive integers with which `interval` computes.
AXIOMS = re.compile(
    r"ClassicalDedekindReals\.sig_(forall|not)_dec|Classical_Prop\.classic"
    r"|FunctionalExtensionality\.functional_extensionality_dep|(PrimInt63|Uint63)\.\w+"
)
_IMPORTS = re.compile(r"^From Pacverify\.library Require (?:Import|Export) ([\w ]+)\.", re.MULTILINE)


class CoqFile(NamedTuple):
    name: str  # a safe identifier
    text: str
    theorems: tuple[str, ...]  # their names
    statement: str = ""  # to be shown


class CoqResult(NamedTuple):
    """`reason` is empty just if Coq has checked the file, and its theorems rest only on `AXIOMS`."""

    reason: str
    file: str | None = None
    statement: str = ""

    @property
    def checked(self) -> bool:
        return not self.reason

    def to_dict(self) -> dict[str, Any]:
        fields = {"file": self.file, "statement": self.statement, "reason": self.reason}
        return {"checked": self.checked} | {key: value for key, value in fields.items() if value}


class CoqFailure(Exception):
    """Why Coq has not checked something."""


def library() -> dict[str, str]:
    files = (resources.files("pacverify.coq") / "library").iterdir()
    return {file.name[:-2]: file.read_text(encoding="utf-8") for file in files if file.name.endswith(".v")}


def _in_order(texts: Sequence[str], sources: Mapping[str, str]) -> list[str]:
    """The library's files that these texts need, each after those that it needs."""
    names = [name for text in texts for line in _IMPORTS.findall(text) for name in line.split()]
    return list(dict.fromkeys(n for name in names for n in (*_in_order([sources[name]], sources), name)))


class CoqFolder:
    """`coqc -Q FOLDER Pacverify FILE` compiles each file that is written here."""

    def __init__(self, folder: str | os.PathLike[str], seconds: float = SECONDS) -> None:
        if not 0 < seconds <= 86_400:
            raise InputError("the time for a run of Coq must be above 0 and at most 86,400 seconds")
        self.path, self._seconds, self._coqc = Path(folder), seconds, shutil.which("coqc")
        try:
            (self.path / "library").mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot write Coq files in {folder}: {error.strerror}") from None

    def check(
        self,
        files: Sequence[CoqFile],
        workers: int | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> list[CoqResult]:
        """Writes the files and what they need of the library, and has Coq check them if it is installed."""
        sources = library()
        needed = _in_order([file.text for file in files], sources)
        for name, text in [*((f"library/{n}", sources[n]) for n in needed), *(file[:2] for file in files)]:
            self._write(name, text)
        try:
            self._build(needed, sources)
        except CoqFailure as error:
            reasons = [str(error)] * len(files)
        else:
            reasons = []
            with ThreadPoolExecutor(workers or os.cpu_count()) as pool:
                try:
                    for reason in pool.map(self._compiled, files):
                        reasons.append(reason)
                        (progress or bool)(len(reasons))
                finally:
                    pool.shutdown(cancel_futures=True)
            faults = self._audited([file for file, reason in zip(files, reasons, strict=True) if not reason])
            reasons = [
                reason or faults.get(file.name, "") for file, reason in zip(files, reasons, strict=True)
            ]
        paths = (str(self.path / f"{file.name}.v") for file in files)
        return list(map(CoqResult, reasons, paths, (file.statement for file in files)))

    def _write(self, name: str, text: str) -> None:
        try:
            (self.path / f"{name}.v").write_text(text, encoding="utf-8")
            (self.path / f"{name}.vo").unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot write {self.path / name}.v: {error.strerror}") from None

    def _run(self, *arguments: str) -> str:
        if self._coqc is None:
            raise CoqFailure(MISSING)
        # Without its caches, `lra` neither leaves files behind nor waits for another run's lock.
        command = [self._coqc, "-q", "-noglob", "-unset", "Lia Cache", "-unset", "Nra Cache", *arguments]
        try:
            done = subprocess.run(
                command,
                cwd=self.path,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=self._seconds,
            )
        except subprocess.TimeoutExpired:
            raise CoqFailure(f"Coq did not finish in {self._seconds:g} s") from None
        except OSError as error:
            raise CoqFailure(f"Coq did not start: {error.strerror}") from None
        if done.returncode == 0:
            return done.stdout
        message = " ".join(done.stderr.rpartition("Error:")[2].split())
        if re.search(r"logical path.*Interval", message):
            raise CoqFailure(MISSING.replace("Coq is", "Coq's Interval library is"))
        lines = re.findall(r'^File "[^"]*", line (\d+)', done.stderr, re.MULTILINE)
        raise CoqFailure(f"Coq rejected {f'line {lines[-1]}' if lines else 'it'}: {shorten(message, 120)}")

    def _compile(self, name: str) -> str:
        return self._run("-Q", ".", "Pacverify", f"{name}.v")

    def _compiled(self, file: CoqFile) -> str:
        try:
            self._compile(file.name)
        except CoqFailure as error:
            return str(error)
        return ""

    def _build(self, names: Sequence[str], sources: Mapping[str, str]) -> None:
        """Compiled files are kept in the user's cache, under a hash of all that went into them."""
        version = self._run("--version") + str(os.stat(self._coqc or "").st_mtime_ns) if names else ""
        cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "pacverify" / "coq"
        for name in names:
            texts = [version, *(sources[each] for each in _in_order([sources[name]], sources)), sources[name]]
            kept = cache / f"{name}-{hashlib.sha256(chr(0).join(texts).encode()).hexdigest()[:32]}.vo"
            target = self.path / "library" / f"{name}.vo"
            try:
                shutil.copyfile(kept, target)
            except OSError:
                try:
                    self._compile(f"library/{name}")
                except CoqFailure as error:
                    raise CoqFailure(f"the library's {name}.v did not compile: {error}") from None
                with contextlib.suppress(OSError):  # a cache that cannot be written only costs time
                    cache.mkdir(parents=True, exist_ok=True)
                    with tempfile.NamedTemporaryFile(dir=cache, delete=False) as copy:
                        copy.write(target.read_bytes())
                    os.replace(copy.name, kept)

    def _audited(self, files: Sequence[CoqFile]) -> dict[str, str]:
        """The reason for each file that rests on anything but `AXIOMS`.

        Coq takes seconds to walk through the Interval library, so all files are asked about at once.
        """
        if not files:
            return {}
        lines = [f"Require Pacverify.{file.name}." for file in files]
        names = [f"@Pacverify.{file.name}.{theorem}" for file in files for theorem in file.theorems]
        lines += ["Definition all_theorems :=", *(f"  let _ := {name} in" for name in names), "  tt."]
        self._write("Axioms_used", "\n".join([*lines, "Print Assumptions all_theorems.", ""]))
        try:
            others = unlisted(self._compile("Axioms_used"))
            reason = f"it rests on {shorten(', '.join(others), 120)}, which is not a listed axiom" * bool(
                others
            )
        except CoqFailure as error:
            return dict.fromkeys((file.name for file in files), f"its axioms were not read: {error}")
        if not reason or len(files) == 1:
            return {files[0].name: reason}
        return self._audited(files[: len(files) // 2]) | self._audited(files[len(files) // 2 :])


def unlisted(output: str) -> list[str]:
    """What `Print Assumptions` names beyond `AXIOMS`. An answer in any other form counts too.

    >>> unlisted("Axioms:\\nClassical_Prop.classic : forall P, P \\\\/ ~ P\\nmine\\n  : False")
    ['mine']
    """
    heads = [line for line in output.splitlines() if line[:1].strip()]
    if heads == ["Closed under the global context"]:
        return []
    if heads[:1] != ["Axioms:"]:
        return ["something that Coq did not name"]
    return [name for line in heads[1:] if not AXIOMS.fullmatch(name := line.split(" :")[0])]
