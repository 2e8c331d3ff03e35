"""The `neckline` command."""

import os
import signal
import subprocess
import sys

from neckline._files import PROGRAM


def main() -> None:
    if sys.platform == "win32":
        # Windows cannot replace a process. Ctrl-C reaches the program too, which decides when to end.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([PROGRAM, *sys.argv[1:]]))
    # Python ignores it, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(PROGRAM, [str(PROGRAM), *sys.argv[1:]])


if __name__ == "__main__":
    main()
