"""The `cpsolve` command."""

import os.path
import signal
import sys

from . import _core


def _script() -> str | None:
    """What MiniZinc is to start."""
    import shutil
    import sysconfig

    script = shutil.which(sys.argv[0]) or shutil.which("cpsolve", path=sysconfig.get_path("scripts"))
    return script and os.path.abspath(script)


def main() -> int:
    # The command handles Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.main(["cpsolve", *sys.argv[1:]], _script() if "minizinc" in sys.argv else None)


if __name__ == "__main__":
    sys.exit(main())
