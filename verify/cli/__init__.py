"""The command line. Each command is a module here, and a thin layer over a public function."""

import gc
import signal
import sys
from importlib import import_module

import typer

from verify.claims.errors import BadInput
from verify.cli.command import Command
from verify.support.limits import seldom_collecting
from verify.support.progress import printable, showing

_COMMANDS = "paper run prove best-constant threshold audit mass simulate check list show report"


def build_app() -> typer.Typer:
    app = typer.Typer(
        name="verify",
        help="Audit claimed bounds in online learning, with certificates that a stranger can re-check.",
        epilog="Exit: 0 proved or supported; 1 refuted, suspect, crashed or rejected; 2 bad input; "
        "3 undecided or vacuous.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for name in _COMMANDS.split():
        module = import_module(f"{__name__}.{name.replace('-', '_')}")
        app.command(name, cls=Command, context_settings=getattr(module, "CONTEXT_SETTINGS", None))(module.command)
    return app


def main() -> None:
    # A polite kill winds up like Ctrl-C, so that workers are stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        with showing(), seldom_collecting():
            build_app()()
    except SystemExit as stop:
        # Typer's status for a reader that has left is 1, which here means refuted. 141 is the shell's.
        sys.exit(141 if isinstance(stop.__context__, BrokenPipeError) else stop.code)
    except BadInput as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    finally:
        # Python would otherwise take a tenth of a second to collect everything as it exits.
        gc.freeze()


def _fail(message: str) -> None:
    print(f"verify: {printable(message)}", file=sys.stderr)
    sys.exit(2)
