"""The `provibr` command. Each subcommand imports what it needs when it runs."""

import atexit
import gc
import io
import logging
import sys
from importlib import import_module
from typing import Any

import click

from provibr.errors import APPLY_GRANTS, BEYOND_ENCODING, ProvibrError, is_beyond_encoding

_MODULES = {
    "adopt": ("check", "preview", "grants"),
    "audit": ("audit",),
    "demo": ("demo",),
    "draft": ("draft", "decide"),
    "exports": ("request",),
    "forget": ("forget",),
    "operate": ("migrate", "worker", "web", "expire", "signers", "doctor"),
    "report": ("report",),
    "storage_key": ("reset-storage-key",),
    "restore": ("restored", "repeat"),
    "verify": ("verify",),
}
_COMMANDS = {command: module for module, commands in _MODULES.items() for command in commands}


class _Text(click.types.StringParamType):
    """Python lets other bytes through for the sake of paths, but nothing can store them as text."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        text = super().convert(value, param, ctx)
        try:
            text.encode()
        except UnicodeEncodeError:
            self.fail("it is not valid UTF-8. Check the encoding of your terminal.", param, ctx)
        return text


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(
            import_module(f"{__name__}.{_COMMANDS[cmd_name]}"), cmd_name.replace("-", "_")
        )
        for parameter in command.params:
            if parameter.type is click.STRING:
                parameter.type = _Text()
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ProvibrError as error:
            raise click.ClickException(str(error)) from None
        except Exception as error:
            raise _explain(error) from None


def _explain(error: Exception) -> Exception:
    """A database that goes away or refuses in mid-command is no bug, and needs no traceback."""
    import psycopg

    from provibr.state.serving import StateUnfit

    if isinstance(error, StateUnfit):
        return click.ClickException(f"{error}.")
    if is_beyond_encoding(error):
        return click.ClickException(BEYOND_ENCODING)
    if isinstance(error, psycopg.errors.InsufficientPrivilege):
        remedy = APPLY_GRANTS
    elif isinstance(error, psycopg.errors.ReadOnlySqlTransaction):
        remedy = "PROVIBR_DATABASE_URL must be writable; a replica goes in PROVIBR_SOURCE_URL."
    elif isinstance(error, psycopg.OperationalError):
        remedy = "Check the database, then try again."
    else:
        return error
    return click.ClickException(f"The database said: {str(error).splitlines()[0]}. {remedy}")


@click.group(cls=_Commands)
@click.version_option(package_name="provibr")
def main() -> None:
    """Verifiable "download my data" exports for any application on PostgreSQL."""
    logging.basicConfig(format="%(levelname)s %(message)s")
    # A path need not be valid UTF-8. In most locales Python would refuse to print it.
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="surrogateescape")
    # Collecting the imported modules at exit would take a quarter of a short command's time.
    atexit.register(gc.freeze)
