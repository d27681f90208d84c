"""The command line: arguments in, text out. No other package prints."""

import atexit
import gc
import os
import signal
import sys
import warnings
from typing import Any

from cardsearch.core.errors import CardsearchError, CardsearchWarning

BAD_INPUT = 2
INTERRUPTED = 130


def program() -> None:
    """The command, as the whole of a process. The user's own code may have left files for Python to close."""
    main(abrupt="--allow-code" not in sys.argv)


def main(abrupt: bool = False) -> None:
    """If `abrupt`, a run that succeeds skips the interpreter's shutdown, and any exit handler from before this call."""
    # Loading Numba makes many objects and little garbage. Searching them for cycles, on the way in and again on the
    # way out, would take a fifth of a short run.
    gc.set_threshold(500_000)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # It would read the files of every installed package.
    # Dask would print a table of versions. A cluster is checked for those that matter.
    warnings.filterwarnings("ignore", "Mismatched versions found")
    codes, signals = list[int](), list[int]()

    def end(number: int, _: object) -> None:
        """Like Ctrl-C, which stops the workers and puts files back. A second signal must not cut that short."""
        signals.append(number)
        if len(signals) == 1:
            raise KeyboardInterrupt

    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), end)

    # The first function to be registered is the last to run, so joblib's processes and semaphores are gone by then.
    # After Ctrl-C a worker may still be compiling, and the interpreter cannot safely shut down under it.
    atexit.register(lambda: os._exit(codes[0]) if codes else gc.freeze())
    try:
        _run()
    except (KeyboardInterrupt, SystemExit) as ending:
        if isinstance(ending, KeyboardInterrupt) or ending.code == INTERRUPTED:
            codes.append(128 + signals[0] if signals else INTERRUPTED)
            sys.exit(codes[0])
        if abrupt and not ending.code:
            sys.stdout.flush()
            codes.append(0)
        raise


def _run() -> None:
    # Imported here so that Ctrl-C is quiet from the first moment.
    from cardsearch.cli.commands import program_for
    from cardsearch.cli.output import open_streams, warn

    open_streams()
    usual, shown = warnings.showwarning, set[str]()

    def show(message: Warning | str, category: type[Warning], *place: Any) -> None:
        if category is not CardsearchWarning:
            usual(message, category, *place)
        elif str(message) not in shown:
            shown.add(str(message))
            warn(f"warning: {message}")

    warnings.showwarning = show  # type: ignore[assignment]
    warnings.simplefilter("always", CardsearchWarning)
    try:
        program_for(sys.argv[1:])(prog_name="cardsearch")
    except CardsearchError as error:
        warn(f"error: {error}")
        sys.exit(BAD_INPUT)
    except MemoryError:
        warn("error: there is not enough memory. Try fewer --jobs or --deals, or a smaller problem.")
        sys.exit(BAD_INPUT)
