"""The `tellurion` command, which is a program inside this package."""

import os
import signal
import sys

from ._prefix import PROGRAM, program_environment


def main() -> None:
    # Python ignores this, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execve(PROGRAM, [PROGRAM, *sys.argv[1:]], program_environment())


if __name__ == "__main__":
    main()
