"""Follow the files that a LaTeX document includes, and read each file of a folder once."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from pacverify.audit.documents.read.manuscript import Manuscript
from pacverify.audit.documents.read.masking import mask
from pacverify.audit.documents.read.sources import SYNTAXES, Source, files_in, read_source
from pacverify.audit.documents.tex.definitions import DEFINERS, Macro
from pacverify.audit.documents.tex.expansion import Expander
from pacverify.audit.documents.tex.packages import PACKAGES
from pacverify.audit.documents.tex.stream import Cursor, Frame, Stretch, Unreadable, plain
from pacverify.core.errors import InputError, shorten

_TEXT_SUFFIXES, _STYLE_SUFFIXES = (".tex", ".ltx"), (".sty", ".cls")
_IMPORTS = ("import", "subimport", "inputfrom", "subinputfrom", "includefrom", "subincludefrom")
_IS_MAIN = re.compile(r"\\documentclass\b(?![^{]{0,200}\{(?:subfiles|standalone)\})")
_INCLUDED = re.compile(r"\\(?:input|include|subfile|(?:sub)?import\*?\{[^{}]*\})\s*\{(?:[^{}]*/)?([^{}/.]*)")
_ROOT_COMMENT = re.compile(r"^%\s*!\s*TEX\s+root\s*=\s*(\S[^\n]*)", re.IGNORECASE | re.MULTILINE)
_FILE_NAME = re.compile(r"\s*([\w./-]+)")
_COMMAND = re.compile(r"\\[A-Za-z]+")


class Project:
    """The documents of one audit. Without `expand`, their texts are not worked out: only files and macros."""

    def __init__(self, *, expand: bool = True) -> None:
        self.expand = expand
        self.claimed: set[str] = set()  # the real paths of the files that have been given to a manuscript
        self._loaded: dict[str, tuple[Source, str]] = {}

    def load(self, path: str) -> tuple[Source, str]:
        """A file, and its masked text."""
        key = os.path.realpath(path)
        if key not in self._loaded:
            source = read_source(path)
            self._loaded[key] = source, mask(source.text, source.syntax)
        return self._loaded[key]

    def of_text(self, source: Source) -> Manuscript:
        """A document that is no file, and so includes none."""
        return _Splicer(self, {}, ()).read(source, mask(source.text, source.syntax))

    def read(self, path: str) -> Iterator[Manuscript]:
        if path == "-":
            yield self.of_text(read_source(path))
        elif os.path.isdir(path):
            yield from self._folder(path)
        elif os.path.realpath(path) not in self.claimed:
            yield self._document(path, {})

    def _document(self, path: str, macros: Mapping[str, Macro], top: str | None = None) -> Manuscript:
        folders = [os.path.dirname(path)]
        while top and os.path.normpath(folders[-1]) != os.path.normpath(top) and folders[-1]:
            folders.append(os.path.dirname(folders[-1]))  # a chapter names files as its main document does
        return _Splicer(self, macros, tuple(folders)).read(*self.load(path))

    def _folder(self, folder: str) -> Iterator[Manuscript]:
        paths = list(files_in(folder, {*SYNTAXES, *_STYLE_SUFFIXES}))
        latex = {path: self.load(path)[1] for path in paths if path.lower().endswith(_TEXT_SUFFIXES)}
        included = {name for text in latex.values() for name in _INCLUDED.findall(text)}
        mains = [path for path, text in latex.items() if _IS_MAIN.search(text)]
        tables = {}
        for path in sorted(mains, key=lambda path: Path(path).stem in included):
            if os.path.realpath(path) not in self.claimed:
                manuscript = self._document(path, {})
                tables[path] = manuscript.macros
                yield manuscript
        # No document was seen to include the rest. They get the macros that lie nearest.
        for path in paths:
            unread = os.path.realpath(path) not in self.claimed
            if unread and (path.lower().endswith(_STYLE_SUFFIXES) or _is_preamble(latex.get(path, ""))):
                finder = Expander({}, calls=False)
                finder.run(Stretch(self.load(path)[1], 0))
                tables[path] = dict(finder.macros)
        for path in sorted(paths, key=lambda path: path in latex and Path(path).stem in included):
            if os.path.realpath(path) not in self.claimed and not path.lower().endswith(_STYLE_SUFFIXES):
                nearest = sorted(tables, key=partial(_nearness, path)) if path in latex else []
                macros = {name: macro for other in nearest for name, macro in tables[other].items()}
                yield self._document(path, macros, folder if path in latex else None)


def _is_preamble(text: str) -> bool:
    definitions = sum(name in DEFINERS for name in _COMMAND.findall(text))
    return definitions > 2 and "\\section" not in text and definitions > text.count("\\begin")


def _nearness(path: str, other: str) -> tuple[int, int]:
    """More for a file that shares more folders with `path`, and then for one that is less deep."""
    return len(Path(os.path.commonpath([path, other])).parts), -len(Path(other).parts)


class _Splicer:
    def __init__(self, project: Project, macros: Mapping[str, Macro], folders: tuple[str, ...]) -> None:
        self.project, self.folders = project, list(folders)
        self.manuscript = Manuscript(macros=dict(macros))
        self.seen: set[str] = set()
        commands: dict[str, Callable[[Cursor], list[Frame]]] = {
            **dict.fromkeys(("\\input", "\\include", "\\subfile"), self._input),
            **{f"\\{name}": self._import for name in _IMPORTS},
            **dict.fromkeys(("\\usepackage", "\\RequirePackage"), partial(self._style, ".sty")),
            **dict.fromkeys(("\\documentclass", "\\LoadClass"), partial(self._style, ".cls")),
        }
        self.commands = commands if folders else {}
        self.expander = Expander(self.manuscript.macros, calls=project.expand)

    def read(self, source: Source, masked: str) -> Manuscript:
        manuscript, expander = self.manuscript, self.expander
        frame = self._opened(source, masked, own=True)
        if source.syntax == "latex":
            expander.commands = self.commands
            if self.folders and (root := _ROOT_COMMENT.search(source.text, 0, 2000)):
                self._borrow_preamble(root[1].strip())
        manuscript.pieces = expander.run(frame.piece, frame.file or "")
        for name, origin in expander.endless.items():
            self._note(origin, f"the macro {name} does not end, or grows too long")
        # For a reader of one file at a time: the macros that the other files define.
        for file, base in zip(manuscript.files, manuscript.bases, strict=True):
            if file in manuscript.own:
                own = {name for origin, name, _ in expander.history if 0 <= origin - base < len(file.text)}
                file.macros = manuscript.macros
                if own:
                    file.macros = {name: macro for name, macro in file.macros.items() if name not in own}
        return manuscript

    def _opened(self, source: Source, masked: str, *, own: bool) -> Frame:
        key = os.path.realpath(source.path)
        self.seen.add(key)
        if own and (key not in self.project.claimed or not self.folders):
            self.manuscript.own.append(source)
            self.manuscript.notes += source.notes
        self.project.claimed.add(key)
        return Frame(Stretch(masked, self.manuscript.add(source)), file=key)

    def _note(self, origin: int, words: str) -> None:
        source, offset = self.manuscript.written_at(origin)
        self.manuscript.notes.append(f"{source.path}:{source.place(offset)[0]}: {words}")

    def _find(self, name: str, suffixes: tuple[str, ...]) -> str | None:
        """Only a relative path to a TeX file is followed, from the folder of the main file or this one."""
        if os.path.isabs(name) or "\0" in name:
            return None
        here = os.path.dirname(self.manuscript.written_at(self.expander.call.origin)[0].path)
        for folder in (*self.folders, here):
            for spelling in (name + suffixes[0], name):
                path = os.path.normpath(os.path.join(folder, spelling))
                if os.path.isfile(path) and os.path.realpath(path).lower().endswith(suffixes):
                    return path
        return None

    def _load(self, path: str) -> tuple[Source, str] | None:
        try:
            return self.project.load(path)
        except InputError as error:
            self._note(self.expander.call.origin, f"left out: {error}")
            return None

    def _name(self, cursor: Cursor) -> str:
        if cursor.peek() == "{":
            return plain(Expander(self.manuscript.macros).run(Stretch(cursor.words(), 0))).strip('"')
        if not (bare := _FILE_NAME.match(cursor.frames[-1].piece.text, cursor.position)):
            raise Unreadable
        cursor.position = bare.end()
        return bare[1]

    def _input(self, cursor: Cursor) -> list[Frame]:
        return self._included(self._name(cursor))

    def _import(self, cursor: Cursor) -> list[Frame]:
        cursor.takes("*")
        return self._included(os.path.join(self._name(cursor), self._name(cursor)))

    def _included(self, name: str) -> list[Frame]:
        origin, path = self.expander.call.origin, self._find(name, _TEXT_SUFFIXES + _STYLE_SUFFIXES)
        if path is None:
            is_tex = not os.path.isabs(name) and Path(name).suffix.lower() in ("", *_TEXT_SUFFIXES)
            why = "was not found" if is_tex else "is not a relative path to a TeX file, and was not read"
            self._note(origin, f"{shorten(name, 100)} {why}")
        elif any(frame.file == os.path.realpath(path) for frame in self.expander.frames):
            self._note(origin, f"{name} includes itself, and was read once")
        elif os.path.realpath(path) not in self.seen and (loaded := self._load(path)):
            return [self._opened(*loaded, own=path.lower().endswith(_TEXT_SUFFIXES))]
        return []

    def _style(self, suffix: str, cursor: Cursor) -> list[Frame]:
        """An author's own style file gives macros and no text. One that is not there is TeX's own."""
        options = plain(cursor.optional() or ())
        for name in map(str.strip, self._name(cursor).split(",")):
            if name == "subfiles" and suffix == ".cls":
                self._borrow_preamble(options.strip())
            path = self._find(name, (suffix,))
            for command, macro in PACKAGES.get(name, {}).items() if not path else ():
                self.manuscript.macros.setdefault(command, macro)
            if path and os.path.realpath(path) not in self.seen and (loaded := self._load(path)):
                self._take_macros(self._opened(*loaded, own=False))
        return []

    def _borrow_preamble(self, name: str) -> None:
        """Take the macros of the main document that a chapter names."""
        path = self._find(name, _TEXT_SUFFIXES)
        if path and os.path.realpath(path) not in self.seen and (loaded := self._load(path)):
            source, masked = loaded
            self.seen.add(os.path.realpath(path))
            self.folders.append(os.path.dirname(path))
            self._take_macros(
                Frame(Stretch(masked.partition("\\begin{document}")[0], self.manuscript.add(source)))
            )

    def _take_macros(self, frame: Frame) -> None:
        outer = self.expander
        self.expander = Expander(self.manuscript.macros, self.commands, calls=False)
        self.expander.run(frame.piece, frame.file or "")
        self.expander = outer
