"""HTML that is built from elements, so that users' text can only ever be text."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from pacverify.core.escaping import for_terminal
from pacverify.core.findings import Verdict

_VOID = frozenset(("meta", "br"))


class Html(str):
    """Markup that is ready. Any other string is escaped."""


Content: TypeAlias = "str | Iterable[Content] | None"


def tag(name: str, /, *content: Content, **attributes: object) -> Html:
    """An element. In an attribute's name, a last _ is dropped and any other stands for a hyphen.

    >>> tag("p", "a < b", tag("br"), class_="note")
    '<p class="note">a &lt; b<br></p>'
    """
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_attribute(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Html(f"<{name}{written}>" + ("" if name in _VOID else f"{_flat(content)}</{name}>"))


def _attribute(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, float) else escape(str(value))


def _flat(content: Content) -> str:
    if isinstance(content, Html):
        return content
    if isinstance(content, str):
        return escape(for_terminal(content.replace("\t", " ")), quote=False)
    return "".join(map(_flat, content or ()))


def badge(verdict: Verdict, count: int | None = None) -> Html:
    """A verdict is always spelt out, and never told by its colour alone."""
    return tag("span", verdict if count is None else f"{count:,} {verdict}", class_=f"badge {verdict}")


def folded(summary: str, *content: Content, is_open: bool = False) -> Html:
    return tag("details", tag("summary", summary), content, open="" if is_open else None)
