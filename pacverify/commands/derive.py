"""`pacverify derive`: what SymPy derives from the definition of Catoni's bound."""

from __future__ import annotations

import click

from pacverify.commands.options import format_option
from pacverify.render.output.terminal import say


@click.command("derive")
@format_option("text", "latex", "json")
def command(output_format: str) -> int:
    """Print B′, g, g′ and the limits of Catoni's bound.

    SymPy derives them from the definition of B alone; `pacverify verify` proves them.

    \b
    Example:
      pacverify derive --format latex
    """
    from pacverify.render.derivations import as_json, as_latex, as_text
    from pacverify.symbolic.derivations import derive

    if output_format == "text":
        for line in as_text(derive()):
            say(line, wrap=10)
    else:
        say(as_latex(derive()) if output_format == "latex" else as_json(derive()))
    return 0
