"""Run one command, and turn whatever ends it into a message and an exit status."""

import gc
import os
import sys
from collections.abc import Sequence

FINE, FOUND, COULD_NOT_RUN = 0, 1, 2
# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run `i18npath` with these arguments, by default the process's, and return its status."""
    if argv is None:
        # A scan makes many containers and no cycles, and the default would search them often.
        gc.set_threshold(100_000)
    try:
        return _run(argv)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    finally:
        _settle_streams()
        if argv is None:
            gc.freeze()  # Spares the last search, on the way out.


def _run(argv: Sequence[str] | None) -> int:
    # Imported here, so that Ctrl-C during start-up shows no traceback either.
    from i18npath.cli._arguments import process_arguments
    from i18npath.cli._console import Console
    from i18npath.cli._parser import Finished, parse, translated_argparse
    from i18npath.problems import I18nPathError, InputError, os_problem

    console = Console()
    try:
        with console, translated_argparse():
            args = parse(process_arguments() if argv is None else list(argv))
            console.strict = getattr(args, "strict", False)
            return int(args.run(args, console)) or (FOUND if console.has_failed else FINE)
    except Finished as finished:
        with console:
            (console.note if finished.status else console.print)(finished.text.rstrip("\n"))
        return finished.status
    except I18nPathError as cause:
        console.report(*cause.problems)
        return FOUND if isinstance(cause, InputError) else COULD_NOT_RUN
    except BrokenPipeError:
        raise
    except OSError as cause:
        console.report(os_problem(cause))
        return COULD_NOT_RUN


def _settle_streams() -> None:
    """Drop output that cannot be written, or Python would try again on exit and complain."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
