"""Builds the binary from a commit."""

import platform
import shutil
import sys
from pathlib import Path

from .process import output, run
from .system import OLDEST_GLIBC

BUILD = ["--profile", "dist", "--all-features", "--locked", "--package", "vez"]


def check_out(repository: Path, commit: str) -> Path:
    """Copies the commit's files, so that nothing uncommitted gets into a package."""
    commit = output(repository, "git", "rev-parse", "--verify", f"{commit}^{{commit}}").strip()
    source = repository / "target/package-source"
    shutil.rmtree(source, ignore_errors=True)
    source.mkdir(parents=True)
    run(repository, "git", "archive", "--output", source / "source.tar", commit)
    # With the commit's own dates, Cargo would take an earlier build of a later commit for fresh.
    run(source, "tar", "-x", "-m", "-f", "source.tar")
    (source / "source.tar").unlink()
    print(f"Packaging {commit}", file=sys.stderr)
    return source


def portable_binary(source: Path, target_dir: Path) -> Path:
    """For this machine's processor. On Linux it needs only a very old glibc."""
    if sys.platform != "linux":
        run(source, "cargo", "build", *BUILD, "--target-dir", target_dir)
        return target_dir / "dist/vez"
    triple = f"{platform.machine()}-unknown-linux-gnu"
    target = ["--target", f"{triple}.2.{OLDEST_GLIBC}", "--target-dir"]
    run(source, "cargo", "zigbuild", *BUILD, *target, target_dir)
    return target_dir / triple / "dist/vez"
