"""Running other programs."""

import subprocess
import sys
from pathlib import Path


def run(folder: Path, *command: str | Path) -> None:
    """Standard output is kept for the names of the packages."""
    subprocess.run(command, cwd=folder, check=True, stdout=sys.stderr)


def output(folder: Path, *command: str | Path) -> str:
    return subprocess.check_output(command, cwd=folder, text=True)
