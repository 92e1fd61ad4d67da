"""The `tilecount` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the command line, and return its exit status."""
    # Python's handler would only note a Ctrl-C, for an interpreter that is not running.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command_line(["tilecount", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
