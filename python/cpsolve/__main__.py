"""The `cpsolve` command."""

import os.path
import shutil
import signal
import sys
import sysconfig

from . import _core


def main() -> int:
    # The command handles Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    script = shutil.which(sys.argv[0]) or shutil.which("cpsolve", path=sysconfig.get_path("scripts"))
    return _core.main(["cpsolve", *sys.argv[1:]], script and os.path.abspath(script))


if __name__ == "__main__":
    sys.exit(main())
