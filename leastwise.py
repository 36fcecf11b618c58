"""Least-squares curve fitting with no starting values, explained in plain words."""

import os
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

# Installed, this file is the package that holds `core`. In a checkout it stands beside it.
if TYPE_CHECKING or not __package__:
    from core.api import *  # noqa: F403
    from core.api import __all__ as __all__
else:
    from .core.api import *  # noqa: F403
    from .core.api import __all__ as __all__


def main() -> None:
    """Open the dashboard, on this computer only unless a flag says otherwise."""
    flags = sys.argv[1:]
    chosen = "STREAMLIT_SERVER_ADDRESS" in os.environ or any("--server.address" in f for f in flags)
    address = [] if chosen else ["--server.address=localhost"]
    dashboard = Path(__file__).with_name("dashboard.py")
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(dashboard), *address, *flags]
    if os.name == "posix":
        os.execv(sys.executable, command)  # so that a signal reaches the server itself
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
