"""How results show themselves: briefly at a prompt, and as a table in a notebook."""

from __future__ import annotations

from typing import Any

from pacverify.core.notebooks import html_table

_ITEMS_SHOWN = 6


class ShownByFields:
    """For a dataclass whose fields are numbers, or long sequences of them."""

    def _shown(self) -> list[tuple[str, str]]:
        return [(name, _brief(value)) for name, value in vars(self).items()]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {'; '.join(f'{name} {text}' for name, text in self._shown())}>"

    def _repr_html_(self) -> str:
        return html_table(type(self).__name__, ("", "value"), self._shown())


def _brief(value: Any) -> str:
    if isinstance(value, str) or not hasattr(value, "__len__"):
        return str(value)
    first = [f"{float(item):.6g}" for item in value[:_ITEMS_SHOWN]]
    return ", ".join(first + [f"… ({len(value):,} in all)"] * (len(value) > _ITEMS_SHOWN))
