"""Finds the `vez` command."""

import os
import shutil
import sys
from pathlib import Path

_BUNDLED = Path(__file__).parent / "bin" / "vez"


def find_binary(given: str | os.PathLike[str] | None) -> str:
    """The caller's choice, or else the one in this package, or else the one on the PATH."""
    found = shutil.which(given) if given else shutil.which(_BUNDLED) or shutil.which("vez")
    if not found:
        where = f"at {os.fspath(given)!r}" if given else "in this package or on the PATH"
        raise FileNotFoundError(
            f"The vez command is not {where}. Install a wheel that includes it "
            "(scripts/package makes one), put it on the PATH (cargo install --locked --path "
            "crates/vez), or give its path as `binary`."
        )
    return os.fspath(found)


def run_bundled() -> None:
    """The `vez` command of a wheel that has the binary. The binary takes over this process."""
    os.execv(_BUNDLED, ["vez", *sys.argv[1:]])
