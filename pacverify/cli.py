"""The command line: it finds the command, and turns errors into exit statuses."""

from __future__ import annotations

import importlib
import io
import os
import re
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress

import click

from pacverify.core.errors import InputError, suggestion
from pacverify.core.escaping import for_terminal, one_line
from pacverify.render.output.streams import guarded_streams

_COMMANDS = ("verify", "derive", "eval", "prove", "bound", "plot", "audit", "extract", "table")
_INTERNAL_ERROR = 70  # EX_SOFTWARE


class _Commands(click.Group):
    """Loads `pacverify.commands.NAME` on demand. Its `command` returns the exit status."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            ctx.fail(f"no such command: {cmd_name}{suggestion(cmd_name, _COMMANDS)}")
        command: click.Command = importlib.import_module(f"pacverify.commands.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            status = super().invoke(ctx)
            sys.stdout.flush()
            return status
        except BrokenPipeError:
            # The reader left, as `head` does. Click would exit with 1, which here means "wrong".
            return 141


@click.group(cls=_Commands, context_settings={"help_option_names": ["--help"], "max_content_width": 100})
@click.version_option(package_name="pacverify", message="%(package)s %(version)s")
def _pacverify() -> None:
    """Verify PAC-Bayes derivations, make certified tables and audit published bounds.

    Exit status: 0 nothing is wrong; 1 something is refuted, unsafe or wrong; 2 bad input; 3 nothing is
    wrong, but something was left undecided; 70 a fault in pacverify itself.

    \b
    Examples:
      pacverify verify
      pacverify prove "log(1 + x) <= x" --assume "x > -1"
      pacverify audit paper.tex
    """


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    with guarded_streams():
        return _run(arguments)


def _run(arguments: Sequence[str] | None) -> int:
    try:
        return int(_pacverify.main(arguments, prog_name="pacverify", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        return _refuse(error.format_message() + (f"\nSee {context.command_path} --help." if context else ""))
    except InputError as error:
        return _refuse(str(error))
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        return _refuse("there is not enough memory for this input")
    except click.Abort:
        click.echo("interrupted", err=True)
        return 130


def _refuse(message: str) -> int:
    # A further line is indented, so that a file name or a heading cannot pass for a message of its own.
    click.echo("error: " + re.sub(r"\n(?!  )", "\n  ", for_terminal(message)), err=True)
    return 2


def main() -> None:
    # A legacy code page has no λ; an escape is better than a crash.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = run()
    except KeyboardInterrupt:
        status = 130
    except Exception as error:  # left to Python, it would exit with 1, which here means "wrong"
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{error!r} at {os.path.basename(place.filename)}:{place.lineno}"
        with guarded_streams():
            click.echo(
                f"internal error: {one_line(cause)}\nThis is a fault in pacverify, not a verdict.", err=True
            )
            if sys.flags.dev_mode:
                traceback.print_exc()
        status = _INTERNAL_ERROR
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and change the status
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)
