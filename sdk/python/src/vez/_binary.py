"""Finds the `vez` command."""

import os
import shutil
from pathlib import Path

_BUNDLED = Path(__file__).parent / "bin" / "vez"


def find_binary(given: str | os.PathLike[str] | None) -> str:
    """The caller's choice, or else the one in this package, or else the one on the PATH."""
    found = shutil.which(given) if given else shutil.which(_BUNDLED) or shutil.which("vez")
    if not found:
        where = f"at {os.fspath(given)!r}" if given else "in this package or on the PATH"
        raise FileNotFoundError(
            f"The vez command is not {where}. Install a wheel that includes it "
            "(scripts/package-sdks makes one), put it on the PATH (cargo install --locked --path "
            "crates/vez), or give its path as `binary`."
        )
    return os.fspath(found)
