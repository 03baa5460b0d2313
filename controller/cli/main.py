"""`main` runs one command, and decides its exit status even when a standard stream fails."""

import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TextIO, cast

from controller.cli.arguments import build_parser
from controller.errors import HanoiError, Stopped
from controller.text import printable_lines
from controller.views.output import GuardedStream, OutputLost, open_null_as

# These end as soon as their output fails. A reader that has gone has all that it wants.
_LISTS = ("solve", "explain", "rigs", "ports")
# These go on to their verdict, and a good one that couldn't be written becomes an error.
_VERDICTS = ("check", "simulate", "status", "look")
# For every other command the output is commentary, and the status says how the work went.

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    if argv is not None:
        return _run(argv)
    # The process is ours. Searching its modules for garbage, as they load and again as it exits,
    # would take a fifth of a short command's time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"  # or it would search every installed package
    _stop_on_signals()
    try:
        return _run(None)
    finally:
        gc.freeze()


def _stop_on_signals() -> None:
    """Make each way of asking a command to end act as Ctrl-C does. One that is ignored stays so."""
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


def _run(argv: Sequence[str] | None) -> int:
    was_closed = sys.stdout is None
    with _guarded_streams() as output:
        try:
            arguments = build_parser().parse_args(argv)
        except SystemExit as leaving:  # after --help, or a bad option
            raise SystemExit(leaving.code or _output_status(output)) from None
        name = arguments.command
        if was_closed and name in (*_LISTS, "mock"):
            open_null_as(output.fileno(), os.O_RDONLY)  # so that writing fails
        output.is_essential = name in _LISTS
        try:
            # Imported late, so that each command pays only for what it uses.
            command = importlib.import_module(f"controller.cli.{name}")
            if argv is None:
                gc.freeze()  # Modules are never garbage.
            status: int = command.main(arguments)
            output.flush()
        except HanoiError as error:
            if name in _LISTS and isinstance(error.__cause__, BrokenPipeError):
                return 0
            output.is_essential = False
            output.flush()
            status = _report(error)
            if isinstance(error, OutputLost):
                return status
        except KeyboardInterrupt:
            return Stopped.exit_status
        output_status = _output_status(output)
        return status or (output_status if name in _VERDICTS else 0)


@contextmanager
def _guarded_streams() -> Iterator[GuardedStream]:
    # A closed descriptor would go to the next file opened, which may be the machine's port.
    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            open_null_as(descriptor, os.O_RDWR)
            if descriptor:
                setattr(sys, name, os.fdopen(descriptor, "w", errors="replace", closefd=False))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows can't encode every peg name.
        sys.stdout.reconfigure(errors="backslashreplace")
    output, errors = GuardedStream(sys.stdout), GuardedStream(sys.stderr)
    with redirect_stdout(cast(TextIO, output)), redirect_stderr(cast(TextIO, errors)):
        try:
            yield output
        finally:
            output.is_essential = False
            output.flush()
            errors.flush()


def _output_status(output: GuardedStream) -> int:
    output.flush()
    if output.failure is None or isinstance(output.failure, BrokenPipeError):
        return 0
    return _report(OutputLost(output.failure))


def _report(error: HanoiError) -> int:
    print(printable_lines(str(error)), file=sys.stderr, flush=True)
    return error.exit_status
