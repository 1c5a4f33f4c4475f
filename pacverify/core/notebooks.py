"""Results as a notebook shows them."""

import html
from collections.abc import Iterable, Sequence

from pacverify.core.errors import shorten
from pacverify.core.escaping import one_line

NOTEBOOK_ROWS = 30


def html_table(
    title: str, header: Sequence[str], rows: Iterable[Sequence[str]], notes: Iterable[str] = ()
) -> str:
    """All of it stays text. The classes keep a notebook from typesetting what stands between dollar signs."""

    def tagged(tag: str, text: str) -> str:
        return f'<{tag} style="text-align: left">{html.escape(one_line(shorten(text, 600)))}</{tag}>'

    body = "".join(f"<tr>{''.join(tagged('td', cell) for cell in row)}</tr>" for row in rows)
    table = f"<table><tr>{''.join(tagged('th', name) for name in header)}</tr>{body}</table>" * bool(body)
    items = "".join(tagged("li", line) for note in notes for line in note.split("\n"))
    parts = tagged("strong", title) + table + f"<ul>{items}</ul>" * bool(items)
    return f'<div class="tex2jax_ignore mathjax_ignore">{parts}</div>'
